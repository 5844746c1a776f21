package io.github.opcuamcp.history;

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
import java.util.Map;
import java.util.Optional;

/** Signals that a test has made, under a session of the source's own name. */
record MemorySource(String name, Map<String, Signal> signals) implements HistorySource {
  record Listed(String id, Meaning meaning, Traits traits, Samples samples) implements Signal {
    @Override
    public String source() {
      return "memory";
    }

    @Override
    public String name() {
      return id;
    }
  }

  @Override
  public List<String> sessions(Caller caller) {
    return List.of(name);
  }

  @Override
  public Signal describe(SignalRef signal, String argument, ToolCall call) {
    return Optional.ofNullable(signals.get(signal.name()))
        .orElseThrow(
            () ->
                new ToolException(ErrorKind.CAPABILITY_NOT_SUPPORTED, "There is no such signal."));
  }
}
