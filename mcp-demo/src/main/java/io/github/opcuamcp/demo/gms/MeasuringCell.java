package io.github.opcuamcp.demo.gms;

import io.github.opcuamcp.demo.plant.PlantNamespace;

public final class MeasuringCell {
  private MeasuringCell() {}

  public static void build(PlantNamespace plant) {}
}
