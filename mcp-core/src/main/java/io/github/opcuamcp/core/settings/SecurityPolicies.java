package io.github.opcuamcp.core.settings;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The security policies that Milo implements. */
@Internal
public final class SecurityPolicies {
  public static final String RSA_PSS = "Aes256_Sha256_RsaPss";

  private static final List<String> WEAKEST_FIRST =
      List.of(
          "None", "Basic128Rsa15", "Basic256", "Basic256Sha256", "Aes128_Sha256_RsaOaep", RSA_PSS);

  private SecurityPolicies() {}

  /** The part of a policy's URI after {@code #}. */
  public static String name(@Nullable String policy) {
    return policy == null ? "" : policy.substring(policy.indexOf('#') + 1);
  }

  /**
   * 0 for None, higher for stronger, and -1 for a policy that we do not have. Takes a name or a
   * URI. Vendors' dialogs write the names with hyphens, underscores or neither.
   */
  public static int strength(@Nullable String policy) {
    return WEAKEST_FIRST.stream().map(SecurityPolicies::bare).toList().indexOf(bare(name(policy)));
  }

  private static String bare(String name) {
    return name.replaceAll("[-_ ]", "").toLowerCase(Locale.ROOT);
  }

  /** Throws an {@link IllegalArgumentException} that reads on from the key's name. */
  public static String requireKnown(String policy) {
    if (strength(policy) < 0) {
      throw new IllegalArgumentException(
          "cannot be " + Json.excerpt(policy) + ". " + Spelling.hint(name(policy), WEAKEST_FIRST));
    }
    return policy;
  }
}
