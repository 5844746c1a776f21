package io.github.opcuamcp.http.internal.login;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.session.Clearance;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A company's sign-in service, and what its roles may do.
 *
 * @param userClaim names the user
 * @param rolesClaims each a claim's name, or a path with dots
 * @param scopes what clients are told to ask for
 */
public record Oidc(
    String issuer,
    String audience,
    String userClaim,
    List<String> rolesClaims,
    Map<String, Clearance.Grant> roles,
    List<String> scopes) {
  /** Begins the id of each of its users. */
  static final String PREFIX = "oidc:";

  List<Clearance.Grant> grants(JsonNode claims) {
    return rolesClaims.stream()
        .flatMap(name -> values(claims, name))
        .distinct()
        .filter(roles::containsKey)
        .map(roles::get)
        .toList();
  }

  private static Stream<String> values(JsonNode claims, String name) {
    JsonNode claim = claims.has(name) ? claims.get(name) : claims.at("/" + name.replace('.', '/'));
    if (claim.isArray()) {
      return claim.valueStream().map(JsonNode::asText);
    }
    // Scopes come in one text (RFC 8693, 4.2), but a role's name may hold a space.
    return name.matches("scope|scp")
        ? Stream.of(claim.asText().split(" "))
        : Stream.of(claim.asText());
  }
}
