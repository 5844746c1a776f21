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
 */
public record SessionStatus(
    String name,
    String origin,
    String endpointUrl,
    Optional<SessionInfo> info,
    int generation,
    Optional<ToolException> failure) {}
