package io.github.opcuamcp.gms.internal.analysis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The values of one specification, oldest first, and what follows from them. */
record Series(
    Specification specification,
    List<Measurement> measurements,
    Tolerance tolerance,
    Spread spread,
    List<NelsonRules.Run> runs) {
  /** Groups measurements, in the order in which their specifications first occur. */
  static List<Series> group(List<Measurement> measurements, Optional<Tolerance.Basis> basis) {
    return measurements.stream()
        .collect(
            Collectors.groupingBy(
                Measurement::specification, LinkedHashMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .map(
            group -> {
              double[] values = group.getValue().stream().mapToDouble(Measurement::value).toArray();
              Spread spread = Spread.of(values);
              return new Series(
                  group.getKey(),
                  group.getValue(),
                  Tolerance.of(group.getKey(), group.getValue(), basis),
                  spread,
                  NelsonRules.check(values, spread));
            })
        .toList();
  }

  long outOfTolerance() {
    return measurements.stream()
        .filter(each -> !tolerance.verdict(each.value()).orElse(true))
        .count();
  }

  boolean needsAttention() {
    return !runs.isEmpty() || outOfTolerance() > 0;
  }
}
