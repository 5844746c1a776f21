package io.github.opcuamcp.history.internal.source;

import java.util.Map;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/** The 37 aggregates of OPC 10000-13, by the number of their NodeId. */
final class StandardAggregates {
  private static final Map<Long, String> NAMES =
      Map.ofEntries(
          Map.entry(2341L, "Interpolative"),
          Map.entry(2342L, "Average"),
          Map.entry(2343L, "TimeAverage"),
          Map.entry(2344L, "Total"),
          Map.entry(2346L, "Minimum"),
          Map.entry(2347L, "Maximum"),
          Map.entry(2348L, "MinimumActualTime"),
          Map.entry(2349L, "MaximumActualTime"),
          Map.entry(2350L, "Range"),
          Map.entry(2351L, "AnnotationCount"),
          Map.entry(2352L, "Count"),
          Map.entry(2355L, "NumberOfTransitions"),
          Map.entry(2357L, "Start"),
          Map.entry(2358L, "End"),
          Map.entry(2359L, "Delta"),
          Map.entry(2360L, "DurationGood"),
          Map.entry(2361L, "DurationBad"),
          Map.entry(2362L, "PercentGood"),
          Map.entry(2363L, "PercentBad"),
          Map.entry(2364L, "WorstQuality"),
          Map.entry(11285L, "TimeAverage2"),
          Map.entry(11286L, "Minimum2"),
          Map.entry(11287L, "Maximum2"),
          Map.entry(11288L, "Range2"),
          Map.entry(11292L, "WorstQuality2"),
          Map.entry(11304L, "Total2"),
          Map.entry(11305L, "MinimumActualTime2"),
          Map.entry(11306L, "MaximumActualTime2"),
          Map.entry(11307L, "DurationInStateZero"),
          Map.entry(11308L, "DurationInStateNonZero"),
          Map.entry(11426L, "StandardDeviationSample"),
          Map.entry(11427L, "StandardDeviationPopulation"),
          Map.entry(11428L, "VarianceSample"),
          Map.entry(11429L, "VariancePopulation"),
          Map.entry(11505L, "StartBound"),
          Map.entry(11506L, "EndBound"),
          Map.entry(11507L, "DeltaBounds"));

  private StandardAggregates() {}

  /** A vendor's function may borrow a standard name, so both must fit. */
  static boolean agree(NodeId id, String name) {
    return id.getNamespaceIndex().intValue() == 0
        && id.getIdentifier() instanceof Number number
        && name.equals(NAMES.get(number.longValue()));
  }
}
