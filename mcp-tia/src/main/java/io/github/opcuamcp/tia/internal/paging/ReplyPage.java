package io.github.opcuamcp.tia.internal.paging;

import io.github.opcuamcp.core.internal.call.reply.ReplyRoom;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.Optional;

/**
 * As much of a list as one reply holds.
 *
 * @param nextOffset present if more follows
 */
public record ReplyPage<T>(List<T> items, Optional<Integer> nextOffset) {
  private static final int ENVELOPE_BYTES = 600;

  /**
   * Takes items from {@code offset} on, and at least one if there is one.
   *
   * @param reserved the bytes that the reply's other lists and texts take
   */
  public static <T> ReplyPage<T> of(List<T> all, int offset, int reserved, ToolCall call) {
    if (offset > all.size()) {
      throw ToolException.invalidArgument("offset", "must be at most " + all.size());
    }
    List<T> page =
        new ReplyRoom(call, (long) reserved + ENVELOPE_BYTES)
            .fitOneAtLeast(all.subList(offset, all.size()));
    int end = offset + page.size();
    return new ReplyPage<>(page, end < all.size() ? Optional.of(end) : Optional.empty());
  }

  /** The items of one type, where several lists were paged as one. */
  public <U> List<U> only(Class<U> type) {
    return items.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
