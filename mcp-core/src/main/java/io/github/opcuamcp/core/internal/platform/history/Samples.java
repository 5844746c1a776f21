package io.github.opcuamcp.core.internal.platform.history;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;

/** A variable's raw history. Each sample holds until the next; a Bad one holds nothing. */
public interface Samples extends Records<DataValue> {
  /** The samples before a time, nearest first, until {@code count} of them are wanted ones. */
  List<DataValue> before(long time, Predicate<DataValue> wanted, int count);

  /** The samples from a time on, up to the first wanted one. */
  List<DataValue> after(long time, long now, Predicate<DataValue> wanted);

  /** What to tell when a range held no sample. */
  String emptyNote(TimeRange range);

  /** The last sample before a time, whose value still held then. */
  default Optional<DataValue> lastBefore(long time) {
    return before(time, sample -> true, 1).stream().findFirst();
  }
}
