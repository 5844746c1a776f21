package io.github.opcuamcp.core.signal;

import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.Optional;

/**
 * How a scan ended.
 *
 * @param reached after the last entry that the sink got
 * @param advanced true if the sink got any entry
 * @param ordered false if the server sent entries out of time order
 * @param dropped entries that had no time, or came too late for the sink
 * @param more true if the server held a continuation point at the end
 */
public record Outcome(
    End end, Position reached, boolean advanced, boolean ordered, long dropped, boolean more) {
  /** Why a scan ended. */
  public enum End {
    /** The range is known to hold nothing more. */
    EXHAUSTED,
    SATISFIED,
    DEADLINE,
    /** The server's paging cannot be followed past this place without a risk of loss. */
    STUCK
  }

  /** Where another call can go on. */
  public Optional<Position> resumable() {
    return end == End.DEADLINE && ordered ? Optional.of(reached) : Optional.empty();
  }

  /** This outcome, unless the deadline came before any entry did. */
  public Outcome orTimeout() {
    if (end == End.DEADLINE && !advanced) {
      throw timeout();
    }
    return this;
  }

  /** The error of a call that has nothing to show at its deadline. */
  public static ToolException timeout() {
    return new ToolException(ErrorKind.TIMEOUT, "The server did not send the history in time.")
        .withHint("Ask for a shorter range, or check the server with get_server_status.");
  }
}
