package com.example;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.tool.Default;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/** Takes a tariff from the settings file. */
public final class TariffFactory implements PackFactory<TariffFactory.Settings> {
  public record Settings(@Default("[]") List<Step> steps) {}

  public record Step(Instant from, double price) {
    DataValue sample() {
      return new DataValue(new Variant(price), StatusCode.GOOD, new DateTime(from), null);
    }
  }

  @Override
  public String profile() {
    return "tariff";
  }

  @Override
  public Class<Settings> settings() {
    return Settings.class;
  }

  @Override
  public boolean isDefault(PackContext context) {
    return context.hasSection();
  }

  @Override
  public Pack create(Settings settings, PackContext context) {
    List<DataValue> prices =
        settings.steps().stream()
            .sorted(Comparator.comparing(Step::from))
            .map(Step::sample)
            .toList();
    return binder -> ToolBinder.in(binder, "tariff").source(new Tariff(prices));
  }
}
