package io.github.opcuamcp.core.session;

import io.github.opcuamcp.core.tool.ToolException;
import java.util.Optional;

/**
 * The state of a named session.
 *
 * @param origin {@code configured}, {@code lent} or {@code connected} (by the Connect tool)
 * @param info present while it is connected
 * @param generation counts the OPC UA sessions that this name has had
 * @param failure why it is not connected
 * @param serviceLevel from 0 to 255, if the server has one
 */
public record SessionStatus(
    String name,
    String origin,
    String endpointUrl,
    Optional<SessionInfo> info,
    int generation,
    Optional<ToolException> failure,
    Optional<Integer> serviceLevel) {
  /** Present if the server says that it is not fully in service. */
  public Optional<String> warning() {
    return warning(serviceLevel);
  }

  /** OPC 10000-4, 6.6.2.4.2: 200 and above is healthy. */
  static Optional<String> warning(Optional<Integer> level) {
    return level
        .filter(number -> number < 200)
        .map(
            number ->
                "The server's ServiceLevel is "
                    + number
                    + " of 255, so it is a standby, degraded or in maintenance. Its values may be stale, and no program may see a change.");
  }
}
