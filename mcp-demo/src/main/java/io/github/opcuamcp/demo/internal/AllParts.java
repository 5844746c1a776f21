package io.github.opcuamcp.demo.internal;

import io.github.opcuamcp.demo.gms.MeasuringCell;
import io.github.opcuamcp.demo.history.PlantHistory;
import io.github.opcuamcp.demo.internal.controller.Controller;
import io.github.opcuamcp.demo.internal.conveyor.Conveyor;
import io.github.opcuamcp.demo.internal.machine.Machine;
import io.github.opcuamcp.demo.plant.PlantNamespace;
import io.github.opcuamcp.demo.plant.PlantParts;

/** What the demo plant has beside its production lines. */
public final class AllParts implements PlantParts {
  @Override
  public void addTo(PlantNamespace plant) {
    PlantHistory.build(plant);
    MeasuringCell.build(plant);
    Machine.build(plant);
    Controller.build(plant);
    Conveyor.build(plant);
  }
}
