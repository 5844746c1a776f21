package io.github.opcuamcp.http.internal.login;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.nimbusds.jwt.JWTClaimsSet;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Clearance;
import io.github.opcuamcp.core.tool.Caller;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Turns an Authorization header into a caller. */
public final class Logins {
  /** Wrong tokens from one address in a minute, after which further wrong ones get 429. */
  public static final int MAX_FAILURES = 10;

  private static final String BEARER = "Bearer ";

  /** A token's holder. */
  public record User(String name, Clearance.Grant grant) {}

  private record Verified(Caller caller, Instant expires) {}

  private final Map<String, Optional<Caller>> byHash = new HashMap<>();
  private final Optional<Oidc> oidc;
  private final Optional<Issuer> issuer;

  /** A signature takes longer to check than a read takes. */
  private final Cache<String, Verified> verified =
      CacheBuilder.newBuilder().maximumSize(2000).expireAfterWrite(Duration.ofSeconds(30)).build();

  private final Cache<String, AtomicInteger> failures =
      CacheBuilder.newBuilder().maximumSize(10_000).expireAfterWrite(Duration.ofMinutes(1)).build();

  public Logins(Map<String, User> usersByHash, Optional<Oidc> oidc) {
    usersByHash.forEach(
        (hash, user) -> byHash.put(hash, cleared(user.name(), List.of(user.grant()))));
    this.oidc = oidc;
    this.issuer = oidc.map(given -> new Issuer(given.issuer(), given.audience()));
  }

  private static Optional<Caller> cleared(String id, List<Clearance.Grant> grants) {
    List<Clearance.Grant> valid =
        grants.stream().filter(grant -> !grant.servers().isEmpty()).toList();
    return valid.isEmpty() ? Optional.empty() : Optional.of(Clearance.caller(id, valid));
  }

  /**
   * A right token is never held up by wrong ones. Behind a proxy all users share an address, and
   * one of them could otherwise lock out the rest.
   */
  public Caller identify(@Nullable String authorization, String address) throws Refusal {
    if (authorization == null
        || !authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw new Refusal(401, "Send a token, as the header Authorization: Bearer TOKEN.");
    }
    String token = authorization.substring(BEARER.length()).strip();
    String hash = Tokens.sha256(token);
    Optional<Caller> user = byHash.getOrDefault(hash, Optional.empty());
    if (byHash.containsKey(hash)) {
      return user.orElseThrow(
          () ->
              new Refusal(
                  403,
                  "Your user has no servers. The administrator can list some under http.users."));
    }
    Verified known = verified.getIfPresent(hash);
    if (known != null && Instant.now().isBefore(known.expires())) {
      return known.caller();
    }
    Optional<JWTClaimsSet> claims =
        issuer.isPresent() ? issuer.get().verify(token) : Optional.empty();
    if (claims.isEmpty()) {
      throw failed(address);
    }
    Caller caller = signedIn(oidc.orElseThrow(), Json.parse(claims.get().toString()));
    verified.put(hash, new Verified(caller, claims.get().getExpirationTime().toInstant()));
    return caller;
  }

  private static Caller signedIn(Oidc oidc, JsonNode claims) throws Refusal {
    JsonNode name = claims.path(oidc.userClaim());
    if (!name.isTextual() || name.asText().isBlank()) {
      throw new Refusal(
          403, "The token lacks the claim " + oidc.userClaim() + ", which names the user.");
    }
    return cleared(Oidc.PREFIX + name.asText(), oidc.grants(claims))
        .orElseThrow(
            () ->
                new Refusal(
                    403,
                    "None of your roles has servers here. The administrator can list a role under http.oidc.roles; roles are read from the claim "
                        + String.join(" or ", oidc.rolesClaims())
                        + "."));
  }

  private Refusal failed(String address) {
    int count =
        failures.asMap().computeIfAbsent(address, unused -> new AtomicInteger()).incrementAndGet();
    if (count == MAX_FAILURES + 1) {
      LoggerFactory.getLogger(Logins.class)
          .warn("More than {} wrong tokens came from {} within a minute", MAX_FAILURES, address);
    }
    return count > MAX_FAILURES
        ? new Refusal(
            429, "Too many wrong tokens came from your address, and this one is wrong too.")
        : new Refusal(
            401,
            "The token is not valid for this host. Ask the administrator for one, or sign in again.");
  }
}
