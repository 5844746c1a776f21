package io.github.opcuamcp.history.internal.timeline;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.signal.Meaning;
import io.github.opcuamcp.core.signal.Signal;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.Optional;

/** What a caller takes a variable for. */
@SnakeCase
public enum Reading {
  NUMBER,
  COUNTER,
  STATE,
  /** So much for each interval, which is added up. */
  AMOUNT;

  /** The signal with this meaning. Refuses one that cannot have it. */
  public Signal apply(Signal signal, String argument) {
    Meaning meaning = signal.meaning();
    boolean numeric = meaning.isQuantity() || meaning.kind() == Meaning.Kind.ENUMERATION;
    if (this == COUNTER && signal.isAmount()) {
      throw ToolException.invalidArgument(
              argument,
              "needs a counter, and the notes say that "
                  + Json.excerpt(signal.id())
                  + " is an amount for each interval")
          .withHint("summarize_history gives its sum.");
    } else if (this == STATE) {
      return numeric
          ? new View(
              signal, new Meaning(Meaning.Kind.ENUMERATION, meaning.labels()), Optional.empty())
          : signal;
    } else if (!numeric) {
      throw ToolException.invalidArgument(
              argument, "needs a variable that holds a number, and " + Views.holds(signal))
          .withHint("summarize_history without as gives its changes and the time in each state.");
    }
    return new View(
        signal,
        Meaning.of(this == COUNTER ? Meaning.Kind.COUNTER : Meaning.Kind.NUMBER),
        Optional.empty());
  }
}
