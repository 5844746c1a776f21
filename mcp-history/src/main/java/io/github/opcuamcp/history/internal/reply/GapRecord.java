package io.github.opcuamcp.history.internal.reply;

import io.github.opcuamcp.core.internal.platform.history.Gap;
import io.github.opcuamcp.core.internal.platform.history.Records;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A time of which the source knows nothing. */
public record GapRecord(String start, String end, String cause) {
  private static final int MOST = 20;

  /** The first gaps, and a last entry of the cause {@code N_more_gaps} that spans the others. */
  public static List<GapRecord> of(List<Gap> all) {
    List<Gap> gaps = all.stream().distinct().sorted(Comparator.comparingLong(Gap::start)).toList();
    List<GapRecord> listed = new ArrayList<>();
    gaps.stream()
        .limit(MOST)
        .forEach(
            gap ->
                listed.add(
                    new GapRecord(Ticks.text(gap.start()), Ticks.text(gap.end()), gap.cause())));
    if (gaps.size() > MOST) {
      listed.add(
          new GapRecord(
              Ticks.text(gaps.get(MOST).start()),
              Ticks.text(gaps.stream().mapToLong(Gap::end).max().orElseThrow()),
              (gaps.size() - MOST) + "_more_gaps"));
    }
    return listed;
  }

  /** For a range of either direction. */
  public static List<GapRecord> of(Records<?> records, TimeRange range) {
    return of(
        records.gaps(range.direction() > 0 ? range : new TimeRange(range.end(), range.start())));
  }

  public static List<GapRecord> ofAll(List<Signal> signals, TimeRange range) {
    return of(signals.stream().flatMap(signal -> signal.samples().gaps(range).stream()).toList());
  }
}
