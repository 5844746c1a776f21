package io.github.opcuamcp.core.internal.tools.connection;

import io.github.opcuamcp.core.session.SessionInfo;
import io.github.opcuamcp.core.session.SessionStatus;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.ToolException;
import java.time.Instant;
import java.util.Optional;

/** A session as replies show it. What only a connected one has is left out otherwise. */
record SessionView(
    String name,
    String endpointUrl,
    boolean isConnected,
    @Doc("configured, lent (by the host) or connected (by Connect).") String origin,
    Optional<String> securityMode,
    Optional<String> securityPolicyUri,
    Optional<String> authType,
    Optional<Instant> connectedAt,
    Optional<String> sessionId,
    @Doc("The session's name on the server.") Optional<String> sessionName,
    Optional<String> serverUri,
    @Doc("Why it is not connected.") Optional<String> reason,
    Optional<String> kind,
    Optional<String> hint,
    @Doc("Present if it is under 200 of 255.") Optional<Integer> serviceLevel,
    Optional<String> warning) {
  static SessionView of(SessionStatus status) {
    Optional<SessionInfo> info = status.info();
    Optional<ToolException> failure = status.failure();
    return new SessionView(
        status.name(),
        status.endpointUrl(),
        info.isPresent(),
        status.origin(),
        info.map(SessionInfo::securityMode),
        info.map(SessionInfo::securityPolicyUri),
        info.map(SessionInfo::authType),
        info.map(SessionInfo::connectedAt),
        info.map(SessionInfo::sessionId),
        info.map(SessionInfo::sessionName),
        info.map(SessionInfo::serverUri),
        failure.map(ToolException::getMessage),
        failure.map(ToolException::kind),
        failure.flatMap(ToolException::hint),
        status.warning().flatMap(unused -> status.serviceLevel()),
        status.warning());
  }
}
