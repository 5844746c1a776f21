package io.github.opcuamcp.demo.history;

import io.github.opcuamcp.demo.plant.PlantNamespace;

public final class PlantHistory {
  private PlantHistory() {}

  public static void build(PlantNamespace plant) {}
}
