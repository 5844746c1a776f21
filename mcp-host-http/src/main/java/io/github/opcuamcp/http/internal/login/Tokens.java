package io.github.opcuamcp.http.internal.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.github.opcuamcp.core.tool.Caller;
import java.security.SecureRandom;
import java.util.Base64;

/** Bearer tokens. They are random, so a plain hash keeps them safe and can be looked up. */
public final class Tokens {
  private Tokens() {}

  public static String create() {
    var bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return "opcua_" + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  public static String sha256(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }

  /** A token user's name has no colon, and every OIDC user's has one. */
  public static void requireName(String name) {
    if (name.equalsIgnoreCase(Caller.LOCAL.id())) {
      throw new IllegalArgumentException(
          "cannot be named local, which is the operator at the host itself. Choose another name.");
    } else if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._@-]{0,63}")) {
      throw new IllegalArgumentException(
          "needs a name of up to 64 letters, digits and . _ @ -, such as anna.weber.");
    }
  }
}
