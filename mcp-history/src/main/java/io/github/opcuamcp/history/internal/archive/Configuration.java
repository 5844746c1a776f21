package io.github.opcuamcp.history.internal.archive;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a variable's history is to be interpreted: its HA Configuration (OPC 10000-11, 5.2). */
public record Configuration(
    boolean stepped,
    boolean treatUncertainAsBad,
    int percentBad,
    int percentGood,
    boolean slopedExtrapolation) {
  private static final String ROOT = "HA Configuration";
  private static final String AGGREGATES = "AggregateConfiguration";

  /** What the variable publishes, and the defaults of OPC 10000-13 for the rest. */
  public static Configuration of(Signal signal) {
    List<@Nullable Object> values =
        Children.values(
            signal,
            List.of(
                List.of(ROOT, "Stepped"),
                List.of(ROOT, AGGREGATES, "TreatUncertainAsBad"),
                List.of(ROOT, AGGREGATES, "PercentDataBad"),
                List.of(ROOT, AGGREGATES, "PercentDataGood"),
                List.of(ROOT, AGGREGATES, "UseSlopedExtrapolation")));
    int bad = values.get(2) instanceof Number percent ? percent.intValue() : 100;
    int good = values.get(3) instanceof Number percent ? percent.intValue() : 100;
    // Servers that never fill these in leave zeros, which OPC 10000-13 does not allow together.
    boolean valid = bad <= 100 && good <= 100 && bad + good >= 100;
    return new Configuration(
        Boolean.TRUE.equals(values.get(0)),
        !Boolean.FALSE.equals(values.get(1)),
        valid ? bad : 100,
        valid ? good : 100,
        Boolean.TRUE.equals(values.get(4)));
  }

  public Configuration withStepped(boolean value) {
    return new Configuration(
        value, treatUncertainAsBad, percentBad, percentGood, slopedExtrapolation);
  }
}
