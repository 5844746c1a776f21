package io.github.opcuamcp.recorder.internal.store;

import com.google.common.base.Ticker;
import io.github.opcuamcp.core.json.RecordCodec;
import io.github.opcuamcp.core.signal.Ticks;
import java.util.ArrayList;
import java.util.List;

/**
 * Tells how old data is at least, by the time for which recorders have run. That needs no clock to
 * be right. The store keeps marks, each of that running time and of what the host's clock showed
 * then.
 */
final class AgeWitness {
  private static final int MARKS = 200;

  record Mark(long ran, long time) {}

  record Marks(long ran, List<Mark> marks) {}

  private static final RecordCodec<Marks> CODEC = RecordCodec.of(Marks.class);

  private final Ticker ticker;
  private long ran = -1;
  private long ranAt;

  AgeWitness(Ticker ticker) {
    this.ticker = ticker;
  }

  /** The time before which all data was recorded at least {@code keep} ago; 0 if none is known. */
  long olderThan(Link link, long keep, long now) {
    Marks stored =
        link
            .query(
                "SELECT marks FROM recorder_store WHERE marks IS NOT NULL",
                row -> Catalog.parse(CODEC, row.getString(1)))
            .stream()
            .findFirst()
            .orElse(new Marks(0, List.of()));
    long at = ticker.read();
    // Processes that run side by side must not add their times up.
    ran = ran < 0 ? stored.ran() : Math.max(stored.ran(), ran + (at - ranAt) / 100);
    ranAt = at;
    List<Mark> marks = new ArrayList<>(stored.marks());
    if (marks.isEmpty() || ran - marks.get(marks.size() - 1).ran() >= keep / MARKS) {
      marks.add(new Mark(ran, now));
    }
    while (marks.size() > 1 && marks.get(1).ran() <= ran - keep) {
      marks.remove(0);
    }
    link.update("UPDATE recorder_store SET marks = ?", Catalog.json(CODEC, new Marks(ran, marks)));
    // A mark that was made while the clock was ahead is outdone by a later one.
    return marks.get(0).ran() <= ran - keep
        ? marks.stream().mapToLong(Mark::time).min().orElseThrow()
        : Ticks.NONE;
  }
}
