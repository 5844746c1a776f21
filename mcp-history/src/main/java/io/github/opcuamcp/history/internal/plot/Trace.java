package io.github.opcuamcp.history.internal.plot;

import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.history.internal.archive.Cadence;
import io.github.opcuamcp.history.internal.archive.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.jspecify.annotations.Nullable;

/**
 * A series, reduced as it streams by. Each column of time keeps its first, least, greatest and last
 * sample, an Uncertain one and its Bad ones' ends, so that the line looks as it would with all of
 * them. Columns start narrow and merge in pairs, so the detail follows the data, however wide the
 * range is.
 */
final class Trace implements Sink<DataValue> {
  /** After a merge there are half as many, which is still one for each pixel. */
  private static final int COLUMNS = 2048;

  /**
   * A sample. Its value is NaN if it is Bad.
   *
   * @param order its place in the series, which tells apart samples that share a time
   */
  record Point(long order, long time, double value, boolean uncertain) {
    Point(long order, long time, double value) {
      this(order, time, value, false);
    }

    boolean isGap() {
      return Double.isNaN(value);
    }
  }

  private final List<Column> columns = new ArrayList<>();
  private final Cadence cadence = new Cadence();
  private boolean integers = true;
  private long origin;
  private long width = 1;
  private long count;
  private long badCount;
  private long uncertainCount;
  private @Nullable DataValue minimum;
  private @Nullable DataValue maximum;

  /** NaN for a sample that cannot be drawn. An Uncertain one can. */
  static double valueOf(DataValue sample) {
    Object value = sample.statusCode().isBad() ? null : sample.value().value();
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return value instanceof Number number && Double.isFinite(number.doubleValue())
        ? number.doubleValue()
        : Double.NaN;
  }

  @Override
  public void accept(DataValue sample, long time) {
    var point = new Point(count, time, valueOf(sample), sample.statusCode().isUncertain());
    origin = count++ == 0 ? time : origin;
    cadence.add(time);
    integers &=
        !(sample.value().value() instanceof Double || sample.value().value() instanceof Float);
    if (point.isGap()) {
      badCount++;
    } else if (point.uncertain()) {
      uncertainCount++;
    } else {
      widen(sample);
    }
    while ((time - origin) / width >= COLUMNS) {
      List<Point> kept = points();
      columns.clear();
      width *= 2;
      kept.forEach(this::place);
    }
    place(point);
  }

  /** Counts a Good value among the extremes. */
  void widen(DataValue sample) {
    minimum = minimum == null || compare(sample, minimum) < 0 ? sample : minimum;
    maximum = maximum == null || compare(sample, maximum) > 0 ? sample : maximum;
  }

  Cadence cadence() {
    return cadence;
  }

  boolean hasOnlyIntegers() {
    return integers;
  }

  private static int compare(DataValue a, DataValue b) {
    return a.value().value() instanceof Number x && b.value().value() instanceof Number y
        ? Numbers.compare(x, y)
        : Double.compare(valueOf(a), valueOf(b));
  }

  private void place(Point point) {
    long index = (point.time() - origin) / width;
    if (columns.isEmpty() || columns.get(columns.size() - 1).index != index) {
      columns.add(new Column(index));
    }
    columns.get(columns.size() - 1).add(point);
  }

  /** The points to draw, in order. */
  List<Point> points() {
    return columns.stream().flatMap(Column::points).toList();
  }

  long count() {
    return count;
  }

  long badCount() {
    return badCount;
  }

  long uncertainCount() {
    return uncertainCount;
  }

  /** Of the Good values. */
  Optional<DataValue> minimum() {
    return Optional.ofNullable(minimum);
  }

  Optional<DataValue> maximum() {
    return Optional.ofNullable(maximum);
  }

  private static final class Column {
    private final long index;
    private @Nullable Point first;
    private @Nullable Point least;
    private @Nullable Point greatest;
    private @Nullable Point last;
    private @Nullable Point uncertain;
    private @Nullable Point firstGap;
    private @Nullable Point lastGap;

    Column(long index) {
      this.index = index;
    }

    void add(Point point) {
      if (point.isGap()) {
        firstGap = firstGap == null ? point : firstGap;
        lastGap = point;
      } else {
        first = first == null ? point : first;
        least = least == null || point.value() < least.value() ? point : least;
        greatest = greatest == null || point.value() > greatest.value() ? point : greatest;
        last = point;
        uncertain = point.uncertain() ? point : uncertain;
      }
    }

    Stream<Point> points() {
      return Stream.of(first, least, greatest, last, uncertain, firstGap, lastGap)
          .filter(Objects::nonNull)
          .distinct()
          .sorted(Comparator.comparingLong(Point::order));
    }
  }
}
