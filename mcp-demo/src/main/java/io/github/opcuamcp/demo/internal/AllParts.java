package io.github.opcuamcp.demo.internal;

import io.github.opcuamcp.demo.gms.MeasuringCell;
import io.github.opcuamcp.demo.history.PlantHistory;
import io.github.opcuamcp.demo.plant.PlantNamespace;
import io.github.opcuamcp.demo.plant.PlantParts;

/** What the demo plant has beside its production lines. */
public final class AllParts implements PlantParts {
  @Override
  public void addTo(PlantNamespace plant) {
    PlantHistory.build(plant);
    MeasuringCell.build(plant);
  }
}
