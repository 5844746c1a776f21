package io.github.opcuamcp.recorder.internal.store;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.signal.Ticks;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.jspecify.annotations.Nullable;

/**
 * A stored sample, or the start of a gap. The usual one, a Good number at its source time, needs
 * only {@code code}.
 *
 * @param time in ticks on the host's clock; it rises strictly within a series
 * @param value NaN if it is no number
 * @param code the built-in type's id, plus 32 times the milliseconds from {@code time} until it was
 *     received
 * @param details null, or the JSON array of the code and the places below
 */
public record Row(long time, double value, long code, @Nullable String details) {
  /** The place of the source time, in ticks after {@code time}; null if there was none. */
  public static final int SOURCE = 1;

  public static final int STATUS = 2;

  /** The place of the value as plain JSON, or of a gap's cause. */
  public static final int PLAIN = 3;

  /** The place of the value in full, where neither the number nor the JSON is exact. */
  public static final int EXACT = 4;

  public static final int LABEL = 5;

  private static final int TYPE_BITS = 5;
  private static final int GAP = 31;

  public static long code(int type, long lagTicks) {
    return (Math.floorDiv(lagTicks, Ticks.PER_MILLI) << TYPE_BITS) | type;
  }

  public static Row gap(long time, String cause) {
    return new Row(
        time,
        Double.NaN,
        GAP,
        Json.write(Json.array().add(GAP).addNull().add(StatusCodes.Bad_NoData).add(cause)));
  }

  /** Ends a gap among a notifier's events. */
  public static Row listening(long time) {
    return new Row(time, Double.NaN, 0, null);
  }

  /** Ends a gap among a notifier's events, with the exact fields of the conditions that stand. */
  public static Row standing(long time, ArrayNode conditions, boolean complete) {
    return new Row(
        time,
        Double.NaN,
        0,
        Json.write(Json.array().add(0).addNull().add(0).add(conditions).add(complete)));
  }

  static Row of(long time, double value, String extra) {
    return extra.startsWith("[")
        ? new Row(time, value, Long.parseLong(extra, 1, extra.indexOf(','), 10), extra)
        : new Row(time, value, Long.parseLong(extra), null);
  }

  public int type() {
    return (int) (code & GAP);
  }

  public boolean isGap() {
    return type() == GAP;
  }

  public long received() {
    return time + (code >> TYPE_BITS) * Ticks.PER_MILLI;
  }

  /** True for the same value and quality, or a number within the deadband. */
  public boolean restates(Row other, double deadband) {
    ArrayNode own = parts();
    ArrayNode others = other.parts();
    return type() == other.type()
        && (own.path(STATUS).asLong() >>> 30) == (others.path(STATUS).asLong() >>> 30)
        && ((Double.isNaN(value) || deadband == 0)
            ? (Double.compare(value, other.value) == 0
                && own.path(PLAIN).equals(others.path(PLAIN)))
            : Math.abs(value - other.value) <= deadband);
  }

  public Row shifted(long ticks) {
    return ticks == 0 ? this : new Row(time + ticks, value, code, details);
  }

  public ArrayNode parts() {
    return details == null ? Json.array().add(code).add(0).add(0) : (ArrayNode) Json.parse(details);
  }

  /** The same sample, with its source and receive time, as it still held at a later time. */
  public Row heldAt(long later) {
    ArrayNode parts = parts();
    long moved = isGap() ? code : code(type(), received() - later);
    parts.set(0, moved);
    if (!parts.path(SOURCE).isNull()) {
      parts.set(SOURCE, time + parts.path(SOURCE).asLong() - later);
    }
    return new Row(later, value, moved, Json.write(parts));
  }

  /** About what it takes in memory. */
  public int bytes() {
    return 48 + (details == null ? 0 : 48 + details.length());
  }
}
