package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The only code that deletes recorded data. It works in short transactions, between which the
 * writer gets its turn.
 */
final class Cutter {
  private static final int CHUNK = 50_000;

  private final Link link;
  private final Rows rows;
  private final Usage usage;
  private final long now;
  private long restedAt = System.nanoTime();

  Cutter(Link link, long now) {
    this.link = link;
    this.now = now;
    rows = new Rows(link);
    usage = new Usage(link);
  }

  /**
   * Where a cut at a time falls among a segment's rows. The latest moments stay, since a running
   * series is not confirmed for them.
   */
  long edge(Segment segment, long time) {
    long filed = time - segment.shift();
    return segment.isLive(now) ? Math.min(filed, segment.knownUntil() - 1) : filed;
  }

  /** Deletes what lies before a time, and gives about the bytes that this has freed. */
  long cut(List<Segment> segments, long time) {
    long freed = 0;
    for (Segment each : segments) {
      long end = edge(each, time);
      if (each.last() == Ticks.NONE) {
        continue;
      }
      if (!each.isOpen() && each.last() < end && forget(each, end)) {
        freed += each.size().bytes();
        continue;
      }
      for (long edge = each.first(); edge < end; ) {
        long chunk =
            link.number(
                "SELECT ticks FROM recorder_sample WHERE series = ? AND ticks < ? ORDER BY ticks LIMIT 1 OFFSET ?",
                each.id(),
                end,
                CHUNK);
        edge = chunk == Ticks.NONE ? end : chunk;
        freed += cutAt(each, edge);
      }
    }
    return freed;
  }

  /**
   * Restates at the edge what held there, since a setpoint's only sample may be older than anything
   * that is kept.
   */
  private long cutAt(Segment segment, long edge) {
    var freed = new AtomicLong();
    long id = segment.id();
    link.transaction(
        () -> {
          long before = usage.upTo(segment, edge);
          rows.at(id, edge)
              .filter(held -> held.time() < edge)
              .ifPresent(held -> rows.add(Map.of(id, List.of(restated(segment, held, edge)))));
          for (String table : List.of("recorder_sample", "recorder_gap", "recorder_event")) {
            link.update("DELETE FROM " + table + " WHERE series = ? AND ticks < ?", id, edge);
          }
          freed.set(before - usage.upTo(segment, edge));
          link.update("UPDATE recorder_series SET bytes = bytes - ? WHERE id = ?", freed.get(), id);
        });
    if (System.nanoTime() - restedAt > TimeUnit.MILLISECONDS.toNanos(200)) {
      giveWay();
      restedAt = System.nanoTime();
    }
    return freed.get();
  }

  private static Row restated(Segment segment, Row held, long edge) {
    if (segment.isOpen() && segment.knownUntil() <= edge) {
      return Row.gap(edge, Cause.NO_HEARTBEAT.key());
    }
    // The alarms that stood at an earlier time need not stand at the edge.
    return segment.key().events() && !held.isGap() ? Row.listening(edge) : held.heldAt(edge);
  }

  /** Removes a segment that has ended before a time, unless a subscription has it. */
  private boolean forget(Segment segment, long time) {
    var gone = new AtomicBoolean();
    long id = segment.id();
    if (link.number(
            "SELECT count(*) FROM (SELECT 1 FROM recorder_sample WHERE series = ? LIMIT ?) some_rows",
            id,
            CHUNK)
        == CHUNK) {
      return false;
    }
    link.transaction(
        () -> {
          gone.set(
              link.update(
                      "DELETE FROM recorder_series WHERE id = ? AND (ends IS NOT NULL OR feed NOT IN (SELECT id FROM recorder_feed)) AND NOT EXISTS (SELECT 1 FROM recorder_sample WHERE series = ? AND ticks > ?)",
                      id,
                      id,
                      time)
                  > 0);
          if (gone.get()) {
            for (String table : List.of("recorder_sample", "recorder_gap", "recorder_event")) {
              link.update("DELETE FROM " + table + " WHERE series = ?", id);
            }
          }
        });
    return gone.get();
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
