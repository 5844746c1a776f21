package io.github.opcuamcp.host.internal.settings;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.http.HttpHost;
import java.util.Map;
import java.util.Optional;

/** The section {@code http}. Nothing of the HTTP host is loaded until {@link #host} is called. */
public final class SiteKeys {
  private final Layers layers;
  private final ServerKeys secrets;
  private final Optional<Keys.Http> keys;

  SiteKeys(Layers layers, ServerKeys secrets, Optional<Keys.Http> keys) {
    this.layers = layers;
    this.secrets = secrets;
    this.keys = keys;
  }

  /** For settings that come from no file. */
  public static SiteKeys none() {
    var layers = new Layers(Json.object());
    return new SiteKeys(layers, new ServerKeys(layers, Map.of()), Optional.empty());
  }

  /** Completes a builder that has its address. */
  public HttpHost host(HttpHost.Builder host) {
    keys.ifPresent(http -> fill(host, http));
    return layers.at("http", host::build);
  }

  /** A complaint of the host's, at the line of the key that it starts with. */
  public Misuse fault(IllegalArgumentException cause) {
    return layers.packFault("http", "http." + cause.getMessage());
  }

  private void fill(HttpHost.Builder host, Keys.Http http) {
    host.tlsAtProxy(http.tlsAtProxy());
    http.tls()
        .ifPresent(
            tls -> {
              String password = secrets.secret("http.tls.password", "http", tls.password()).get();
              layers.at("http.tls", () -> host.tls(layers.path("http", tls.keyStore()), password));
            });
    http.url().ifPresent(url -> layers.at("http.url", () -> host.url(url)));
    http.origins().forEach(origin -> layers.at("http.origins", () -> host.origin(origin)));
    http.maxCalls().ifPresent(calls -> layers.at("http.maxCalls", () -> host.maxCalls(calls)));
    http.maxRequestBytes()
        .ifPresent(bytes -> layers.at("http.maxRequestBytes", () -> host.maxRequestBytes(bytes)));
    http.users()
        .forEach(
            (name, user) ->
                layers.at(
                    "http.users." + name,
                    () ->
                        host.user(
                            name,
                            user.tokenSha256(),
                            user.servers(),
                            Settings.words(user.allow()))));
    http.oidc()
        .ifPresent(
            oidc -> {
              layers.at("http.oidc", () -> host.oidc(oidc.issuer(), oidc.audience()));
              layers.at("http.oidc.scopes", () -> host.scopes(oidc.scopes()));
              oidc.userClaim().ifPresent(host::userClaim);
              oidc.rolesClaim().ifPresent(host::rolesClaim);
              oidc.roles()
                  .forEach(
                      (name, role) ->
                          layers.at(
                              "http.oidc.roles." + name,
                              () -> host.role(name, role.servers(), Settings.words(role.allow()))));
            });
  }
}
