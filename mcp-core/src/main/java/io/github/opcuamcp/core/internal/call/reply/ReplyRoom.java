package io.github.opcuamcp.core.internal.call.reply;

import io.github.opcuamcp.core.tool.ToolCall;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills a reply's lists for as long as its budget lasts. Once one item is too many, all are. */
public final class ReplyRoom {
  /** Items that are measured together, which is much quicker than one by one. */
  private static final int BATCH = 64;

  private final ToolCall call;
  private long left;
  private int omitted;

  /** {@code frameBytes} is kept for what surrounds the lists. */
  public ReplyRoom(ToolCall call, long frameBytes) {
    this.call = call;
    this.left = call.replyBudget() - frameBytes;
  }

  public long left() {
    return left;
  }

  /** How many leading items fit. A null takes no room. */
  public int count(List<? extends @Nullable Object> items) {
    int count = 0;
    for (; count + BATCH <= items.size(); count += BATCH) {
      List<?> batch =
          items.subList(count, count + BATCH).stream().filter(Objects::nonNull).toList();
      int size = batch.isEmpty() ? 0 : call.sizeOf(batch) - 1;
      if (size > left) {
        break;
      }
      left -= size;
    }
    for (; count < items.size(); count++) {
      Object item = items.get(count);
      if (item != null) {
        left -= call.sizeOf(item) + 1L;
        if (left < 0) {
          break;
        }
      }
    }
    omitted += items.size() - count;
    return count;
  }

  /** The start of the list that still fits. */
  public <T> List<T> fit(List<T> items) {
    return List.copyOf(items.subList(0, count(items)));
  }

  /** As {@link #fit}, for a listing that goes on in the next call, and so must advance. */
  public <T> List<T> fitOneAtLeast(List<T> items) {
    return List.copyOf(items.subList(0, Math.max(count(items), Math.min(1, items.size()))));
  }

  /** How many items did not fit. */
  public int omitted() {
    return omitted;
  }
}
