package io.github.opcuamcp.core.observe;

import io.github.opcuamcp.core.tool.ToolCall;
import java.util.List;

/** Fills a reply's lists for as long as its budget lasts. */
final class ReplyRoom {
  /** Room for the keys around the lists. */
  private static final int FRAME_BYTES = 320;

  private final ToolCall call;
  private long left;
  private int omitted;

  ReplyRoom(ToolCall call) {
    this.call = call;
    this.left = (long) call.replyBudget() - FRAME_BYTES;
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
