package com.example;

import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.signal.SignalRef;
import io.github.opcuamcp.testkit.HistorySourceContract;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

class TariffTest implements HistorySourceContract {
  @Override
  public ToolSet.Builder packs() {
    return ToolSet.builder()
        .add(binder -> ToolBinder.in(binder, "tariff").source(new Tariff(samples())));
  }

  @Override
  public String source() {
    return "tariff";
  }

  @Override
  public SignalRef signal() {
    return new SignalRef(Optional.of("tariff"), "price");
  }

  @Override
  public SignalRef missing() {
    return new SignalRef(Optional.of("tariff"), "tax");
  }

  @Override
  public List<DataValue> samples() {
    Instant midnight = Instant.parse("2025-03-01T00:00:00Z");
    return IntStream.range(0, 24)
        .mapToObj(hour -> new TariffFactory.Step(midnight.plusSeconds(3600L * hour), hour).sample())
        .toList();
  }
}
