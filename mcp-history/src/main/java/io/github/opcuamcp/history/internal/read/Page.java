package io.github.opcuamcp.history.internal.read;

import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.history.internal.reply.Budget;
import io.github.opcuamcp.history.internal.reply.Completeness;
import io.github.opcuamcp.history.internal.reply.Completeness.Reason;
import io.github.opcuamcp.history.internal.reply.Counts;
import io.github.opcuamcp.history.internal.scan.Outcome;
import io.github.opcuamcp.history.internal.scan.Position;
import io.github.opcuamcp.history.internal.scan.Progress;
import io.github.opcuamcp.history.internal.scan.Scan;
import io.github.opcuamcp.history.internal.scan.Sink;
import io.github.opcuamcp.history.internal.scan.Source;
import io.github.opcuamcp.history.internal.scan.TimeRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of one reply: the start of a range, up to the call's limit and its reply budget. */
record Page<R>(List<R> records, Completeness completeness, Optional<String> note) {
  /** Even a small read looks this far ahead, so that it notices a history out of time order. */
  private static final int SMALLEST_REQUEST = 100;

  /** What a call asks for. */
  record Request(TimeRange range, long skip, long numValues) {
    int limit() {
      return (int) (numValues == 0 ? Counts.MAX_RECORDS : Math.min(numValues, Counts.MAX_RECORDS));
    }
  }

  /**
   * Reads a page.
   *
   * @param convert gives an entry's record, or nothing for one that is filtered out
   */
  static <T, R> Page<R> read(
      Source<T> source,
      Request request,
      Function<T, Optional<R>> convert,
      String emptyNote,
      ToolCall call) {
    TimeRange range = request.range();
    int limit = request.limit();
    var earliest = new Earliest<>(source, range, limit);
    Outcome outcome =
        new Scan<>(source, range, request.skip(), Math.max(SMALLEST_REQUEST, limit + 1), earliest)
            .watchedBy(Progress.of(call, range))
            .run()
            .orTimeout();
    List<T> entries = earliest.trimmed();
    List<@Nullable R> converted = new ArrayList<>();
    entries.forEach(entry -> converted.add(convert.apply(entry).orElse(null)));
    int fetched = Budget.fitting(converted, call);
    List<R> records =
        converted.subList(0, fetched).stream()
            .flatMap(record -> Stream.<R>ofNullable(record))
            .toList();

    List<Reason> reasons = new ArrayList<>();
    Integer reached = null;
    if (fetched < entries.size()) {
      reasons.add(Reason.REPLY_LIMIT);
    } else if (fetched == limit) {
      reasons.add(limit == Counts.MAX_RECORDS ? Reason.CONTRACT_LIMIT : Reason.REQUEST_LIMIT);
      reached = limit;
    }
    boolean cutHere = !reasons.isEmpty();
    reasons.addAll(Completeness.reasons(outcome));

    Boolean remaining = null;
    if (earliest.seen > fetched || outcome.more()) {
      remaining = true;
    } else if (!cutHere && outcome.end() == Outcome.End.EXHAUSTED) {
      remaining = false;
    }
    // Out of order, the earliest entries are known only once the whole range has been seen.
    boolean resumable =
        cutHere
            ? outcome.ordered() || outcome.end() == Outcome.End.EXHAUSTED
            : outcome.resumable().isPresent();
    return new Page<>(
        records,
        Completeness.of(
            reasons,
            records.size(),
            reached,
            outcome.dropped(),
            remaining,
            resumable
                ? Completeness.continuation(
                    after(entries.subList(0, fetched), source, request), range)
                : null),
        reasons.isEmpty() && fetched == 0 && request.skip() == 0
            ? Optional.of(emptyNote)
            : Completeness.note(outcome));
  }

  private static <T> Position after(List<T> entries, Source<T> source, Request request) {
    long time = source.time(entries.get(entries.size() - 1));
    long sharing = entries.stream().filter(entry -> source.time(entry) == time).count();
    return new Position(time, sharing + (time == request.range().start() ? request.skip() : 0));
  }

  /** Keeps the entries that come first in time, wherever the server puts them. */
  private static final class Earliest<T> implements Sink<T> {
    private final List<T> entries = new ArrayList<>();
    private final Comparator<T> byTime;
    private final int limit;
    private long seen;

    Earliest(Source<T> source, TimeRange range, int limit) {
      this.byTime = Comparator.comparingLong(entry -> range.offset(source.time(entry)));
      this.limit = limit;
    }

    @Override
    public void accept(T entry, long time) {
      seen++;
      entries.add(entry);
      if (entries.size() > 2 * Counts.MAX_RECORDS) {
        trimmed();
      }
    }

    @Override
    public boolean acceptLate(T entry, long time) {
      accept(entry, time);
      return true;
    }

    @Override
    public boolean isSatisfied(boolean ordered) {
      return ordered && seen >= limit;
    }

    List<T> trimmed() {
      entries.sort(byTime);
      entries.subList(Math.min(limit, entries.size()), entries.size()).clear();
      return entries;
    }
  }
}
