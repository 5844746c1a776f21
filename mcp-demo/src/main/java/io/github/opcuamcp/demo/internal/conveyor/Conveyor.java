package io.github.opcuamcp.demo.internal.conveyor;

import io.github.opcuamcp.demo.plant.PlantNamespace;

public final class Conveyor {
  private Conveyor() {}

  public static void build(PlantNamespace plant) {}
}
