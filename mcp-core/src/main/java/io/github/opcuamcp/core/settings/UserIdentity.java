package io.github.opcuamcp.core.settings;

import java.nio.file.Path;
import java.util.function.Supplier;

/** Who logs in to a server. Secrets are fetched at each login, and no text form shows one. */
public sealed interface UserIdentity {
  /** Anonymous, Username or Certificate. */
  default String authType() {
    return getClass().getSimpleName();
  }

  record Anonymous() implements UserIdentity {}

  record Username(String name, Supplier<String> password) implements UserIdentity {
    @Override
    public String toString() {
      return "Username " + name;
    }
  }

  /** An X.509 user certificate with its private key, in a PKCS #12 file. */
  record Certificate(Path keyStore, Supplier<String> password) implements UserIdentity {
    @Override
    public String toString() {
      return "Certificate " + keyStore;
    }
  }
}
