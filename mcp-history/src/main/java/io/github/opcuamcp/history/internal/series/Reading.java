package io.github.opcuamcp.history.internal.series;

import io.github.opcuamcp.core.internal.platform.history.Meaning;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.archive.View;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What a caller takes a variable for. */
@SnakeCase
public enum Reading {
  NUMBER,
  COUNTER,
  STATE;

  /** The signal with this meaning. Refuses one that cannot have it. */
  public Signal apply(Signal signal, String argument) {
    Meaning meaning = signal.meaning();
    boolean numeric =
        meaning.kind() == Meaning.Kind.NUMBER || meaning.kind() == Meaning.Kind.ENUMERATION;
    if (this == STATE) {
      return numeric
          ? new View(
              signal,
              new Meaning(Meaning.Kind.ENUMERATION, meaning.labels()),
              UnaryOperator::identity)
          : signal;
    } else if (!numeric) {
      throw ToolException.invalidArgument(
              argument, "needs a variable that holds a number, and " + Views.holds(signal))
          .withHint("summarize_history without as gives its changes and the time in each state.");
    }
    return new View(signal, new Meaning(Meaning.Kind.NUMBER, Map.of()), UnaryOperator::identity);
  }
}
