package io.github.opcuamcp.recorder.internal.capture;

import io.github.opcuamcp.recorder.internal.store.Catalog;
import io.github.opcuamcp.recorder.internal.store.EventRow;
import io.github.opcuamcp.recorder.internal.store.Link;
import io.github.opcuamcp.recorder.internal.store.Row;
import io.github.opcuamcp.recorder.internal.store.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * What waits for the writer. Each part goes into one transaction whole, so a heartbeat never gets
 * ahead of its values.
 */
final class Backlog {
  private final long maxBytes;
  private Part waiting = new Part();
  private long oldestUnwritten;

  /** Changes that belong together. */
  static final class Part {
    private final List<Consumer<Catalog>> jobs = new ArrayList<>();
    private final List<Consumer<Rows>> afterwards = new ArrayList<>();
    private final Map<String, Consumer<Catalog>> beats = new HashMap<>();
    private final Map<Track, List<Row>> rows = new HashMap<>();
    private final Map<Track, List<EventRow>> events = new HashMap<>();
    private long since;
    private long bytes;
    private long values;
    private long gaps;

    /** Runs before the rows are added. */
    void first(Consumer<Catalog> job) {
      jobs.add(job);
    }

    /** Runs after the rows are added. */
    void last(Consumer<Rows> job) {
      afterwards.add(job);
    }

    /** Replaces the feed's earlier heartbeat. */
    void beat(String feed, Consumer<Catalog> job) {
      beats.put(feed, job);
    }

    void add(Track track, Row row) {
      rows.computeIfAbsent(track, unused -> new ArrayList<>()).add(row);
      bytes += row.bytes();
      gaps += row.isGap() ? 1 : 0;
      values += row.isGap() ? 0 : 1;
    }

    void add(Track track, EventRow event) {
      events.computeIfAbsent(track, unused -> new ArrayList<>()).add(event);
      bytes += 200 + event.fields().length() + event.message().length();
      values++;
    }

    long values() {
      return values;
    }

    long gaps() {
      return gaps;
    }
  }

  Backlog(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Marks and heartbeats are always taken; whoever has values asks {@link #isFull} first. */
  synchronized void add(Consumer<Part> changes) {
    if (waiting.since == 0) {
      waiting.since = System.nanoTime();
      oldestUnwritten = oldestUnwritten == 0 ? waiting.since : oldestUnwritten;
    }
    changes.accept(waiting);
  }

  synchronized boolean isFull() {
    return waiting.bytes >= maxBytes;
  }

  synchronized double lagSeconds() {
    return oldestUnwritten == 0 ? 0 : (System.nanoTime() - oldestUnwritten) / 1e9;
  }

  private synchronized Part take() {
    Part part = waiting;
    waiting = new Part();
    return part;
  }

  /** Gives what it wrote. */
  Part flush(Link link) {
    Part part = take();
    if (part.since != 0) {
      var rows = new Rows(link);
      var catalog = new Catalog(link);
      link.transaction(
          () -> {
            part.jobs.forEach(job -> job.accept(catalog));
            Map<Long, List<Row>> bySeries = new TreeMap<>();
            part.rows.forEach((track, added) -> bySeries.put(track.id(), added));
            rows.add(bySeries);
            part.events.forEach(
                (track, added) -> rows.addEvents(track.id(), track.variable().id(), added));
            part.afterwards.forEach(job -> job.accept(rows));
            part.beats.values().forEach(job -> job.accept(catalog));
          });
    }
    synchronized (this) {
      oldestUnwritten = waiting.since;
    }
    return part;
  }
}
