package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What each segment takes. Rows are counted once, some time after they were written, so the writer
 * pays nothing.
 */
public record Usage(Link link) {
  /** How many of the largest series are named. */
  public static final int LARGEST = 3;

  private static final int CHUNK = 1_000_000;
  private static final String EVENT_BYTES =
      "150 + length(fields) + length(message) + length(source)";

  /**
   * How long the space will last.
   *
   * @param days what {@code maxBytes} holds at the present rate; empty while nothing is recorded
   */
  public record Outlook(Optional<Double> days, long rowBytes) {
    public List<Series> largest(List<Series> all) {
      return all.stream()
          .filter(series -> bytes(series) > 0)
          .sorted(Comparator.comparingLong(Usage::bytes).reversed())
          .limit(LARGEST)
          .toList();
    }

    /** The part of all stored data that is a series', in percent. */
    public double percent(Series series) {
      return Math.rint(1000.0 * bytes(series) / Math.max(1, rowBytes)) / 10;
    }
  }

  private static long bytes(Series series) {
    return series.segments().stream().mapToLong(each -> each.size().bytes()).sum();
  }

  public Outlook outlook(Limits limits, long now) {
    List<Segment> all = new Catalog(link).segments();
    long rowBytes = all.stream().mapToLong(each -> each.size().bytes()).sum();
    double perDay =
        all.stream()
            .filter(each -> each.isLive(now) && each.size().bytes() > 0)
            .mapToDouble(
                each ->
                    (double) each.size().bytes()
                        * Ticks.PER_DAY
                        / Math.max(Ticks.PER_SECOND, each.heardUntil() - each.first()))
            .sum();
    return new Outlook(
        Optional.of(perDay)
            .filter(rate -> rate > 0)
            .map(
                rate ->
                    new BigDecimal(limits.maxBytes() / rate)
                        .round(new MathContext(2))
                        .doubleValue()),
        rowBytes);
  }

  /** Adds what has been written since the last count. */
  void count(List<Segment> segments) {
    Map<Long, Segment.Size> changed = new HashMap<>();
    for (Segment segment : segments) {
      Segment.Size size = segment.size();
      while (size.until() < segment.last()) {
        Segment.Size before = size;
        size =
            link.query(
                    "SELECT sum(bytes), max(ticks) FROM (SELECT "
                        + link.dialect().sampleBytes()
                        + " AS bytes, ticks FROM recorder_sample WHERE series = ? AND ticks > ? ORDER BY ticks LIMIT ?) chunk",
                    row ->
                        new Segment.Size(
                            before.bytes() + row.getLong(1),
                            row.getLong(2) == 0 ? segment.last() : row.getLong(2),
                            before.arrival()),
                    segment.id(),
                    size.until(),
                    CHUNK)
                .get(0);
      }
      if (segment.key().events()) {
        Segment.Size before = size;
        size =
            link.query(
                    "SELECT sum("
                        + EVENT_BYTES
                        + "), max(arrival) FROM recorder_event WHERE arrival > ? AND series + 0 = ?",
                    row ->
                        new Segment.Size(
                            before.bytes() + row.getLong(1),
                            before.until(),
                            Math.max(before.arrival(), row.getLong(2))),
                    size.arrival(),
                    segment.id())
                .get(0);
      }
      if (!size.equals(segment.size())) {
        changed.put(segment.id(), size);
      }
    }
    // One at a time on PostgreSQL, where a transaction over many rows could deadlock with the
    // writer's.
    Runnable store =
        () ->
            changed.forEach(
                (id, size) ->
                    link.update(
                        "UPDATE recorder_series SET bytes = ?, counted = ?, counted_arrival = ? WHERE id = ?",
                        size.bytes(),
                        size.until(),
                        size.arrival(),
                        id));
    if (link.dialect() instanceof Sqlite && !changed.isEmpty()) {
      link.transaction(store);
    } else {
      store.run();
    }
  }

  /** What the counted rows of a segment take, up to a time as it was filed. */
  long upTo(Segment segment, long time) {
    return link.number(
            "SELECT sum("
                + link.dialect().sampleBytes()
                + ") FROM recorder_sample WHERE series = ? AND ticks <= ?",
            segment.id(),
            Math.min(time, segment.size().until()))
        + (segment.key().events()
            ? link.number(
                "SELECT sum("
                    + EVENT_BYTES
                    + ") FROM recorder_event WHERE series = ? AND ticks <= ? AND arrival <= ?",
                segment.id(),
                time,
                segment.size().arrival())
            : 0);
  }
}
