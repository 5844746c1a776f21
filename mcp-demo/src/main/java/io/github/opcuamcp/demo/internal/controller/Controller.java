package io.github.opcuamcp.demo.internal.controller;

import io.github.opcuamcp.demo.plant.PlantNamespace;

public final class Controller {
  private Controller() {}

  public static void build(PlantNamespace plant) {}
}
