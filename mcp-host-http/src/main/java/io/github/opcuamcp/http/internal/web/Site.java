package io.github.opcuamcp.http.internal.web;

import io.github.opcuamcp.core.mcp.Introduction;
import io.github.opcuamcp.http.internal.login.Logins;
import io.github.opcuamcp.http.internal.login.Oidc;
import io.github.opcuamcp.http.internal.traffic.Limits;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;

/**
 * Where the host listens, and who may come.
 *
 * @param tlsAtProxy a proxy in front provides TLS
 * @param url the MCP endpoint as clients know it
 * @param origins of web pages that may call, beside our own
 */
public record Site(
    String host,
    int port,
    Optional<SSLContext> tls,
    boolean tlsAtProxy,
    Optional<URI> url,
    Set<String> origins,
    Map<String, Logins.User> usersByHash,
    Optional<Oidc> oidc,
    Limits limits,
    Introduction identity) {}
