package io.github.opcuamcp.demo.internal.machine;

import io.github.opcuamcp.demo.plant.PlantNamespace;

public final class Machine {
  private Machine() {}

  public static void build(PlantNamespace plant) {}
}
