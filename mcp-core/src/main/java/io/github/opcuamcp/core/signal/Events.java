package io.github.opcuamcp.core.signal;

import com.google.common.collect.ImmutableList;
import io.github.opcuamcp.core.internal.ua.event.StandardField;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** A notifier's past events. An entry has the values of {@link #FIELDS}, in that order. */
public interface Events extends Records<List<Variant>> {
  ImmutableList<StandardField> FIELDS =
      ImmutableList.of(
          StandardField.EVENT_ID,
          StandardField.EVENT_TYPE,
          StandardField.SOURCE_NODE,
          StandardField.SOURCE_NAME,
          StandardField.TIME,
          StandardField.MESSAGE,
          StandardField.SEVERITY,
          StandardField.CONDITION_ID,
          StandardField.CONDITION_NAME,
          StandardField.ACTIVE,
          StandardField.ACKED,
          StandardField.RETAIN,
          StandardField.CLIENT_USER_ID,
          StandardField.COMMENT,
          StandardField.BRANCH_ID,
          StandardField.SUPPRESSED_OR_SHELVED);

  /**
   * The conditions that a server named when it was asked for those that stand.
   *
   * @param conditions read when they are asked for, since a link that flaps leaves many lists
   * @param complete false if there may have been more
   */
  record Standing(long time, Supplier<List<List<Variant>>> conditions, boolean complete) {}

  /** What stood within a range, each time that the source made sure; oldest first. */
  default List<Standing> standing(TimeRange range) {
    return List.of();
  }

  /** The {@link HistorySource#name} of where they come from. */
  String source();

  /** Knows the namespaces of its events. */
  ValueCodec values();

  /** Null also for a StatusCode, which a server puts in place of a field that it cannot give. */
  static <V> @Nullable V get(List<Variant> event, StandardField field, Class<V> type) {
    int index = FIELDS.indexOf(field);
    Object value = index < event.size() ? event.get(index).value() : null;
    return type.isInstance(value) ? type.cast(value) : null;
  }

  static long timeOf(List<Variant> event) {
    return Ticks.of(get(event, StandardField.TIME, DateTime.class));
  }
}
