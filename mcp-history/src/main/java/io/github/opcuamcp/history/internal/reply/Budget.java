package io.github.opcuamcp.history.internal.reply;

import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.ValueSizes;
import java.util.List;
import java.util.Objects;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** Fits a list of records into the reply. */
public final class Budget {
  /** Room for what surrounds the list: completeness, a continuation and a note. */
  private static final int ENVELOPE = 700;

  /** Records that are measured together, which is much quicker than one by one. */
  private static final int BATCH = 64;

  private Budget() {}

  /**
   * How many leading records fit. A null stands for one that was filtered out, and takes no room.
   */
  public static int fitting(List<? extends @Nullable Object> records, ToolCall call) {
    int room = call.replyBudget() - ENVELOPE;
    if (records.stream().mapToLong(Budget::mostBytes).sum() <= room) {
      return records.size();
    }
    boolean any = false;
    int measured = 0;
    for (; measured + BATCH <= records.size(); measured += BATCH) {
      List<?> batch =
          records.subList(measured, measured + BATCH).stream().filter(Objects::nonNull).toList();
      int size = batch.isEmpty() ? 0 : call.sizeOf(batch) - 1;
      if (size > room) {
        break;
      }
      room -= size;
      any |= size > 0;
    }
    for (int i = measured; i < records.size(); i++) {
      Object record = records.get(i);
      if (record != null) {
        int size = call.sizeOf(record);
        room -= size + 1;
        if (room < 0 && !any) {
          throw tooLarge(Integer.toString(size), call);
        } else if (room < 0) {
          return i;
        }
        any = true;
      }
    }
    return records.size();
  }

  /** Refuses a value that no reply could hold, before it is converted. */
  public static Variant fitting(Variant value, ToolCall call) {
    long least = ValueSizes.leastBytes(value);
    if (least > call.replyBudget()) {
      throw tooLarge("at least " + least, call);
    }
    return value;
  }

  private static ToolException tooLarge(String size, ToolCall call) {
    return ToolException.limitExceeded(
        "One record has "
            + size
            + " bytes, which is more than a reply of "
            + call.replyBudget()
            + " bytes holds.",
        "export_history writes values to a file, or the operator can raise --max-reply-bytes.");
  }

  private static long mostBytes(@Nullable Object record) {
    return record instanceof ValueRecord value ? value.mostBytes() + 1L : Integer.MAX_VALUE;
  }
}
