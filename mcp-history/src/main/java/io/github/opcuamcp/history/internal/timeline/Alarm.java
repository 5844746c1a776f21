package io.github.opcuamcp.history.internal.timeline;

import io.github.opcuamcp.core.signal.Ticks;
import java.util.Objects;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.ResizableDoubleArray;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.jspecify.annotations.Nullable;

/** One condition, or one message that is no alarm, and what it did in a range. */
public final class Alarm {
  private static final long CHATTER = 60 * Ticks.PER_SECOND;

  public final @Nullable String source;
  public final @Nullable String name;
  public @Nullable String message;
  public int count;
  public boolean chattering;

  /** Null while it is not known. */
  public @Nullable Boolean active;

  @Nullable ByteString latestEvent;

  /** When it became active; {@link Ticks#NONE} if that was not seen. */
  public long since;

  private final ResizableDoubleArray durations = new ResizableDoubleArray(2);
  private long activeTicks;
  private long activeFrom;
  private long last;
  private long beforeLast;

  Alarm(@Nullable String source, @Nullable String name, @Nullable String message) {
    this.source = source;
    this.name = name;
    this.message = message;
  }

  void activate(long time) {
    chattering |= ++count >= 3 && time - beforeLast <= CHATTER;
    beforeLast = last;
    last = time;
  }

  /** Only an activation that was counted has a duration. */
  void clear(long time) {
    if (count > 0 && since == last) {
      durations.addElement(Ticks.seconds(time - since));
    }
  }

  public @Nullable Double medianSeconds() {
    return durations.getNumElements() == 0
        ? null
        : StatUtils.percentile(durations.getElements(), 50);
  }

  /** Notes its state from a time on; null if that is not known. */
  void turn(@Nullable Boolean state, long time) {
    if (Objects.equals(active, true)) {
      activeTicks += Math.max(0, time - activeFrom);
    }
    active = state;
    activeFrom = time;
  }

  /** For how long it is known to have been active, up to a time. */
  public double activeSeconds(long until) {
    return Ticks.seconds(
        activeTicks + (Objects.equals(active, true) ? Math.max(0, until - activeFrom) : 0));
  }
}
