package io.github.opcuamcp.history.internal.events;

import io.github.opcuamcp.core.internal.platform.history.Ticks;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.ResizableDoubleArray;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.jspecify.annotations.Nullable;

/** One condition, or one message that is no alarm, and what it did in a range. */
final class Alarm {
  private static final long CHATTER = 60 * Ticks.PER_SECOND;

  final @Nullable String source;
  final @Nullable String name;
  @Nullable String message;
  int count;
  boolean chattering;

  /** Null while it is not known. */
  @Nullable Boolean active;

  @Nullable ByteString latestEvent;

  /** When it became active; {@link Ticks#NONE} if that was not seen. */
  long since;

  private final ResizableDoubleArray durations = new ResizableDoubleArray(2);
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

  @Nullable Double medianSeconds() {
    return durations.getNumElements() == 0
        ? null
        : StatUtils.percentile(durations.getElements(), 50);
  }
}
