package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.internal.platform.history.Events;
import io.github.opcuamcp.core.internal.platform.history.HistorySource;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.tool.SnakeCase;
import java.util.List;

/** Where a caller wants history to come from. */
@SnakeCase
public enum Origin {
  AUTO,
  SERVER,
  RECORDER;

  /** The description of every tool's {@code source}. */
  public static final String DOC = "Of the history.";

  static final String RECORDING = "recorder";

  /** A recording stores each change, so its silence means that the value stayed. */
  public static boolean isRecording(Signal signal) {
    return signal instanceof View view
        ? isRecording(view.base())
        : !(signal instanceof ServerSignal);
  }

  public static String of(Signal signal) {
    return isRecording(signal) ? RECORDING : HistorySource.SERVER;
  }

  public static String of(Events events) {
    return events instanceof ServerEvents ? HistorySource.SERVER : RECORDING;
  }

  /** The one source of them all, or else {@code mixed}. */
  public static String of(List<Signal> signals) {
    return signals.stream()
        .map(Origin::of)
        .reduce((a, b) -> a.equals(b) ? a : "mixed")
        .orElse(HistorySource.SERVER);
  }
}
