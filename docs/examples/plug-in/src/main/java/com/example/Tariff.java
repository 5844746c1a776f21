package com.example;

import io.github.opcuamcp.core.signal.HistorySource;
import io.github.opcuamcp.core.signal.Meaning;
import io.github.opcuamcp.core.signal.Samples;
import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.signal.SignalRef;
import io.github.opcuamcp.core.signal.Traits;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/** The price of electricity, which no server knows, as a history. */
record Tariff(List<DataValue> prices) implements HistorySource {
  private record Price(
      String id, String source, String name, Meaning meaning, Traits traits, Samples samples)
      implements Signal {}

  @Override
  public String name() {
    return "tariff";
  }

  @Override
  public List<String> sessions(Caller caller) {
    return List.of("tariff");
  }

  @Override
  public Signal describe(SignalRef signal, String argument, ToolCall call) {
    if (!signal.name().equals("price")) {
      throw new ToolException(ErrorKind.CAPABILITY_NOT_SUPPORTED, "The tariff has only price.");
    }
    Meaning number = Meaning.of(Meaning.Kind.NUMBER);
    return new Price("price", name(), "Price", number, Traits.WATCHED, Samples.of(prices));
  }
}
