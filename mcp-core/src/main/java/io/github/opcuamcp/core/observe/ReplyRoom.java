package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.tool.ToolCall;
import java.util.List;

/** Fills a reply's lists for as long as its budget lasts. */
final class ReplyRoom {

  private final ToolCall call;
  private long left;
  private int omitted;

  /** {@code frameBytes} is kept for the keys around the lists. */
  ReplyRoom(ToolCall call, int frameBytes) {
    this.call = call;
    this.left = (long) call.replyBudget() - frameBytes;
  }

  long left() {
    return left;
  }

  /** The start of the list that still fits. */
  <T> List<T> fit(List<T> items) {
    int count = 0;
    while (count < items.size() && left >= 0) {
      left -= call.sizeOf(items.get(count)) + 1L;
      count += left >= 0 ? 1 : 0;
    }
    omitted += items.size() - count;
    return items.subList(0, count);
  }

  int omitted() {
    return omitted;
  }
}
