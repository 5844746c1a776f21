package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * The only code that deletes recorded data. It works in short transactions, between which the
 * writer gets its turn.
 */
public final class Retention {
  static final long HOUR = 3600 * Ticks.PER_SECOND;
  private static final int CHUNK = 50_000;
  private static final int SHARES = 10;

  private final Link link;
  private final Rows rows;
  private final Catalog catalog;
  private long restedAt = System.nanoTime();

  public Retention(Link link) {
    this.link = link;
    rows = new Rows(link);
    catalog = new Catalog(link);
  }

  /**
   * Applies the store's own limits, unless another process is at it. False if it stays too large.
   */
  public boolean apply(long hostTime) {
    // One laptop whose clock is a year ahead must not erase a site's history.
    long now = Math.min(hostTime, link.dialect().now(link).orElse(hostTime));
    Optional<Dialect.Lock> lock = link.dialect().tryLock(link, "retention");
    try {
      return lock.flatMap(held -> catalog.limits()).map(limits -> apply(limits, now)).orElse(true);
    } finally {
      lock.ifPresent(Dialect.Lock::close);
    }
  }

  private boolean apply(Limits limits, long now) {
    long keep = limits.keep().toMillis() * Ticks.PER_MILLI;
    long due = keep >= Ticks.PER_DAY ? (now - keep) / HOUR * HOUR : now - keep;
    if (link.number("SELECT deleted_before FROM recorder_store") < due) {
      List<Series> all = catalog.allSeries();
      long oldest =
          all.stream()
              .filter(each -> each.isLive(now))
              .mapToLong(Series::knownUntil)
              .reduce(due, Math::min);
      cut(all, oldest, true);
      link.update("DELETE FROM recorder_recording WHERE ends < ?", due);
      link.update("DELETE FROM recorder_process WHERE seen < ?", now - HOUR);
      link.update("UPDATE recorder_store SET deleted_before = ?", oldest);
    }
    if (link.bytes() > limits.maxBytes()) {
      // PostgreSQL still counts the rows that were deleted for their age.
      link.dialect().reclaim(link, Ticks.NONE, due);
    }
    return shrink(true, limits, now) || shrink(false, limits, now);
  }

  /** Deletes a share of the time span at a time, until the store fits. */
  private boolean shrink(boolean onlyTemporary, Limits limits, long now) {
    if (link.bytes() <= limits.maxBytes()) {
      return true;
    }
    Supplier<List<Series>> chosen =
        () ->
            catalog.allSeries().stream()
                .filter(each -> each.last() != Ticks.NONE && (each.temporary() || !onlyTemporary))
                .toList();
    List<Series> all = chosen.get();
    long first = all.stream().mapToLong(Series::first).min().orElse(now);
    // The latest moments stay, since a running series is not yet confirmed for them.
    long last =
        Math.min(
            now,
            all.stream()
                .mapToLong(each -> each.isOpen() ? each.knownUntil() : each.last() + 1)
                .max()
                .orElse(first));
    for (Series each : all) {
      last = each.isLive(now) ? Math.min(last, each.knownUntil()) : last;
    }
    long step = Math.max(1, Math.min(Ticks.PER_DAY, (last - first) / SHARES));
    for (long from = first; from < last; ) {
      // Whole hours cost PostgreSQL nothing to drop.
      long to =
          Math.min(last, step > HOUR / 2 ? (from + step + HOUR / 2) / HOUR * HOUR : from + step);
      cut(chosen.get(), to, !onlyTemporary);
      link.dialect().reclaim(link, from, to);
      if (link.bytes() <= limits.maxBytes()) {
        return true;
      }
      from = to;
    }
    return false;
  }

  private void cut(List<Series> series, long time, boolean everything) {
    List<Series> affected =
        series.stream().filter(each -> each.last() != Ticks.NONE && each.first() < time).toList();
    if (everything) {
      link.dialect()
          .dropBefore(link, time, edge -> affected.forEach(each -> cutAt(each, edge, false)));
    }
    for (Series each : affected) {
      for (long edge = Ticks.NONE; edge < time; ) {
        long chunk =
            link.number(
                "SELECT ticks FROM recorder_sample WHERE series = ? AND ticks < ? ORDER BY ticks LIMIT 1 OFFSET ?",
                each.id(),
                time,
                CHUNK);
        edge = chunk == Ticks.NONE ? time : chunk;
        cutAt(each, edge, true);
      }
      link.update("DELETE FROM recorder_event WHERE series = ? AND ticks < ?", each.id(), time);
      if (each.inGap() && each.last() < time) {
        forget(each, time);
      }
    }
  }

  /**
   * Restates at the edge what held there, since a setpoint's only sample may be older than anything
   * that is kept.
   */
  private void cutAt(Series series, long edge, boolean deletes) {
    // A value that nobody has confirmed up to the edge is not restated there: it ends in a gap.
    boolean unconfirmed = series.isOpen() && series.knownUntil() < edge;
    link.dialect().prepare(link, LongStream.of(edge));
    link.transaction(
        () -> {
          for (Row held : rows.samples(series.id(), Ticks.NONE, edge, true, 1)) {
            if (held.time() < edge) {
              rows.add(
                  Map.of(
                      series.id(),
                      List.of(
                          unconfirmed
                              ? Row.gap(edge, Cause.NO_HEARTBEAT.key())
                              : held.heldAt(edge))));
            }
          }
          if (deletes) {
            link.update(
                "DELETE FROM recorder_sample WHERE series = ? AND ticks < ?", series.id(), edge);
          }
          link.update("DELETE FROM recorder_gap WHERE series = ? AND ticks < ?", series.id(), edge);
        });
    if (System.nanoTime() - restedAt > TimeUnit.MILLISECONDS.toNanos(200)) {
      giveWay();
      restedAt = System.nanoTime();
    }
  }

  /** Removes a series of which only a gap is left, unless a subscription has it. */
  private void forget(Series series, long time) {
    link.transaction(
        () -> {
          if (link.update(
                  "DELETE FROM recorder_series WHERE id = ? AND feed NOT IN (SELECT id FROM recorder_feed) AND NOT EXISTS (SELECT 1 FROM recorder_sample WHERE series = ? AND ticks > ?)",
                  series.id(),
                  series.id(),
                  time)
              > 0) {
            for (String table : List.of("recorder_sample", "recorder_gap", "recorder_event")) {
              link.update("DELETE FROM " + table + " WHERE series = ?", series.id());
            }
          }
        });
  }

  /** A connection that waits for SQLite's lock looks every 100 ms. */
  static void giveWay() {
    try {
      Thread.sleep(110);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ToolException(ErrorKind.CANCELLED, "The recorder is stopping.").withCause(e);
    }
  }
}
