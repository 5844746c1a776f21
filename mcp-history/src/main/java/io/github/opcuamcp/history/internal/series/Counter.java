package io.github.opcuamcp.history.internal.series;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.history.internal.archive.Numbers;
import java.util.Arrays;
import java.util.function.Consumer;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UNumber;
import org.jspecify.annotations.Nullable;

/**
 * Turns a counter's samples into rises. A fall is a wrap if the rise modulo the type's range fits
 * the recent rate, and otherwise a reset, counted from zero. One that fits neither adds nothing.
 */
public final class Counter implements Sink<DataValue> {
  private static final int RECENT = 32;
  private static final int LEEWAY = 3;

  /** How a counter got from one sample to the next. */
  @SnakeCase
  public enum Step {
    RISE,
    WRAP,
    RESET,
    DOUBTFUL,
    /** Straight back from a fall to where it was, as after a gateway's lost connection. */
    RETURN
  }

  /**
   * What was counted up to a time.
   *
   * @param unknownSince the start of a gap within which it happened, or else {@code time}
   */
  public record Rise(
      long unknownSince, long time, double amount, Step step, Number before, Number after) {
    public boolean crossesGap() {
      return unknownSince < time;
    }
  }

  private final Consumer<Rise> listener;
  private final double[] amounts = new double[RECENT];
  private final long[] spans = new long[RECENT];
  private long rises;
  private @Nullable Number previous;
  private @Nullable Rise fall;
  private long beforeFall;
  private long previousTime;
  private long gapStart = Long.MAX_VALUE;

  public Counter(Consumer<Rise> listener) {
    this.listener = listener;
  }

  /** Whole counts are written without a fraction. */
  public static JsonNode json(double count) {
    return count == Math.rint(count) && Math.abs(count) < 0x1p53
        ? Json.of((long) count)
        : Json.of(count);
  }

  @Override
  public void accept(DataValue sample, long time) {
    if (!sample.statusCode().isGood()
        || !(sample.value().value() instanceof Number value)
        || !Double.isFinite(value.doubleValue())) {
      gapStart = Math.min(gapStart, time);
      return;
    }
    if (previous != null && Numbers.compare(value, previous) != 0) {
      Rise rise =
          fall != null && returns(fall, previous, value, time)
              ? new Rise(
                  Math.min(gapStart, time),
                  time,
                  Math.max(
                      0, Numbers.difference(value, fall.before()).doubleValue() - fall.amount()),
                  Step.RETURN,
                  previous,
                  value)
              : rise(previous, value, time);
      fall = rise.step() == Step.RESET || rise.step() == Step.DOUBTFUL ? rise : null;
      beforeFall = previousTime;
      listener.accept(rise);
    }
    previous = value;
    previousTime = time;
    gapStart = Long.MAX_VALUE;
  }

  /** True for a leap that is too large to be counted, and fits the count before the fall. */
  private boolean returns(Rise fall, Number before, Number after, long time) {
    double beyond = Numbers.difference(after, fall.before()).doubleValue();
    return rises > 0
        && beyond >= 0
        && beyond <= plausible(time - beforeFall, 0)
        && Math.abs(Numbers.difference(after, before).doubleValue())
            > plausible(time - previousTime, 0);
  }

  private Rise rise(Number before, Number after, long time) {
    long since = Math.min(gapStart, time);
    long span = time - previousTime;
    double change = Numbers.difference(after, before).doubleValue();
    double fromZero = after.doubleValue();
    int width = Views.width(after);
    // A signed counter that has wrapped is negative, and its reset looks like a rise.
    boolean backToZero =
        before.doubleValue() < 0 && fromZero >= 0 && change > plausible(span, width);
    if (change > 0 && !backToZero) {
      int slot = (int) (rises++ % RECENT);
      amounts[slot] = change;
      spans[slot] = span;
      return new Rise(since, time, change, Step.RISE, before, after);
    }
    double plausible = plausible(span, width);
    if (change < 0 && width > 0) {
      // PLC programs often go from a signed type's largest value to zero.
      boolean signedToZero = fromZero >= 0 && !(after instanceof UNumber);
      long mask = -1L >>> (Long.SIZE - width + (signedToZero ? 1 : 0));
      long wrapped = (after.longValue() - before.longValue()) & mask;
      if (wrapped >= 0 && wrapped <= plausible && wrapped < -change) {
        return new Rise(since, time, (double) wrapped, Step.WRAP, before, after);
      }
    }
    boolean reset =
        fromZero >= 0
            && (fromZero <= plausible || rises == 0)
            && (backToZero || fromZero <= before.doubleValue() / 2 || (rises > 0 && since < time));
    return new Rise(
        since, time, reset ? fromZero : 0, reset ? Step.RESET : Step.DOUBTFUL, before, after);
  }

  /** The most that it may have counted in this time. Without a rate, a 64th of its range. */
  private double plausible(long span, int width) {
    if (rises == 0) {
      return Math.scalb(1.0, width - 6);
    }
    double rate = Arrays.stream(amounts).sum() / Math.max(1, Arrays.stream(spans).sum());
    return LEEWAY * Math.max(Doubles.max(amounts), rate * span);
  }
}
