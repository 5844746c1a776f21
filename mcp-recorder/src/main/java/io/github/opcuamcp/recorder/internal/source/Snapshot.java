package io.github.opcuamcp.recorder.internal.source;

import io.github.opcuamcp.core.internal.platform.history.Gap;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Position;
import io.github.opcuamcp.core.internal.platform.history.Records;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.internal.platform.history.Watch;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.store.Cause;
import io.github.opcuamcp.recorder.internal.store.Origin;
import io.github.opcuamcp.recorder.internal.store.Rows;
import io.github.opcuamcp.recorder.internal.store.Series;
import io.github.opcuamcp.recorder.internal.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * A series as one call sees it. Rows that come later are not read, so that all its answers agree.
 *
 * @param tail the gap after the last heartbeat, if that is overdue
 */
record Snapshot(
    Store store, ToolCall call, Origin origin, Series series, Optional<Gap> tail, long now) {
  /** Gives the next entries between two times, both included. */
  interface Pages<R> {
    List<R> read(long from, long to, boolean backward, long skip, int limit);
  }

  <T> List<T> read(Function<Rows, List<T>> query) {
    return store
        .read(link -> query.apply(new Rows(link)))
        .orElseThrow(
            () ->
                new ToolException(ErrorKind.IO, "The recorder's store has gone.")
                    .withHint("Check it with opcua-mcp doctor."));
  }

  List<Gap> gaps(TimeRange range) {
    long begun = series.first() == Ticks.NONE ? Long.MAX_VALUE : series.first();
    List<Gap> gaps = new ArrayList<>(List.of(new Gap(Ticks.NONE, begun, Cause.NOT_RECORDED.key())));
    read(rows -> rows.gaps(series.id(), range.start(), Math.min(range.end(), series.last() + 1)))
        .forEach(
            gap ->
                gaps.add(
                    gap.end() > series.last()
                        ? new Gap(gap.start(), Long.MAX_VALUE, gap.cause())
                        : gap));
    tail.ifPresent(gaps::add);
    return gaps.stream()
        .map(
            gap ->
                new Gap(
                    Math.max(gap.start(), range.start()),
                    Math.min(gap.end(), range.end()),
                    gap.cause()))
        .filter(gap -> gap.start() < gap.end())
        .toList();
  }

  /** A scan in short queries, since a long one would keep SQLite from reusing its log. */
  <R, T> Outcome scan(
      TimeRange range,
      long skip,
      int pageSize,
      Pages<R> pages,
      ToLongFunction<R> timeOf,
      Function<R, T> entryOf,
      Sink<T> sink,
      Watch watch) {
    boolean backward = range.direction() < 0;
    long far = range.length() == 0 ? range.end() : range.end() - range.direction();
    int limit = Math.max(1, Math.min(pageSize, Records.STREAMING));
    long time = range.start();
    long atTime = skip;
    long count = 0;
    Outcome.End end = null;
    while (end == null) {
      if (call.isCancelled()) {
        call.checkpoint();
      }
      List<R> page =
          pages.read(backward ? far : time, backward ? time : far, backward, atTime, limit + 1);
      for (R row : page.subList(0, Math.min(limit, page.size()))) {
        long next = timeOf.applyAsLong(row);
        atTime = next == time ? atTime + 1 : 1;
        time = next;
        count++;
        sink.accept(entryOf.apply(row), time);
      }
      if (page.size() <= limit) {
        end = Outcome.End.EXHAUSTED;
      } else if (sink.isSatisfied(true)) {
        end = Outcome.End.SATISFIED;
      } else if (!watch.goesOn(time, count) || call.remaining().isZero()) {
        end = Outcome.End.DEADLINE;
      }
    }
    return new Outcome(
        end, new Position(time, atTime), count > 0, true, 0, end != Outcome.End.EXHAUSTED);
  }
}
