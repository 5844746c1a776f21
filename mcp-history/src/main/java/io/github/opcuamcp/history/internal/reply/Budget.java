package io.github.opcuamcp.history.internal.reply;

import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits a list of records into the reply. */
public final class Budget {
  /** Room for what surrounds the list: completeness, a continuation and a note. */
  private static final int ENVELOPE = 700;

  private Budget() {}

  /**
   * How many leading records fit. A null stands for one that was filtered out, and takes no room.
   */
  public static int fitting(List<? extends @Nullable Object> records, ToolCall call) {
    int room = call.replyBudget() - ENVELOPE;
    boolean any = false;
    for (int i = 0; i < records.size(); i++) {
      Object record = records.get(i);
      if (record != null) {
        int size = call.sizeOf(record);
        room -= size + 1;
        if (room < 0 && !any) {
          throw ToolException.limitExceeded(
              "One record has "
                  + size
                  + " bytes, which is more than a reply of "
                  + call.replyBudget()
                  + " bytes holds.",
              "export_history writes values to a file, or the operator can raise --max-reply-bytes.");
        } else if (room < 0) {
          return i;
        }
        any = true;
      }
    }
    return records.size();
  }
}
