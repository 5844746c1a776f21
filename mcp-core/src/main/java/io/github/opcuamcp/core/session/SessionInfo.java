package io.github.opcuamcp.core.session;

import java.time.Instant;
import java.util.Optional;

/**
 * An established session.
 *
 * @param serverUri the ApplicationUri that the server claims
 * @param serverAuthenticated true if the server proved that it holds a trusted certificate
 */
public record SessionInfo(
    String endpointUrl,
    String securityMode,
    String securityPolicyUri,
    String authType,
    Optional<String> username,
    String sessionId,
    String sessionName,
    String serverUri,
    boolean serverAuthenticated,
    Instant connectedAt) {}
