package io.github.opcuamcp.core.signal;

/** How a variable's history is to be interpreted: its HA Configuration (OPC 10000-11, 5.2). */
public record Configuration(
    boolean stepped,
    boolean treatUncertainAsBad,
    int percentBad,
    int percentGood,
    boolean slopedExtrapolation) {
  public Configuration withStepped(boolean value) {
    return new Configuration(
        value, treatUncertainAsBad, percentBad, percentGood, slopedExtrapolation);
  }
}
