package io.github.opcuamcp.demo.internal.controller;

import io.github.opcuamcp.demo.plant.PlantNamespace;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/**
 * A packer's controller, which keeps no history. Its air pressure sags just before each short jam.
 */
public final class Controller {
  private static final long CYCLE_MILLIS = 2500;

  private Controller() {}

  public static void build(PlantNamespace plant) {
    NodeId packer = plant.object(NodeIds.ObjectsFolder, "Packer", "Packer");
    PlantNamespace.live(
        plant.analog(packer, "AirPressure", 6.1, "bar", 0, 10), () -> phase() < 900 ? 4.1 : 6.1);
    PlantNamespace.live(
        plant.variable(packer, "Jam", NodeIds.Boolean, false),
        () -> phase() >= 500 && phase() < 900);
  }

  private static long phase() {
    return System.currentTimeMillis() % CYCLE_MILLIS;
  }
}
