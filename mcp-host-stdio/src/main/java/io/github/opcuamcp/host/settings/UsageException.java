package io.github.opcuamcp.host.settings;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.host.internal.settings.Misuse;
import java.util.function.Supplier;

/**
 * The command line or the settings are wrong. The message says where, and how to mend it.
 *
 * @deprecated Only the deprecated fronts use it.
 */
@Deprecated
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UsageException(String message) {
    super(message);
  }

  @Internal
  public static UsageException of(Misuse cause) {
    return new UsageException(String.valueOf(cause.getMessage()));
  }

  /** Runs a step of the host, and throws its misuse as this. */
  @Internal
  public static <T> T translating(Supplier<T> step) {
    try {
      return step.get();
    } catch (Misuse e) {
      throw of(e);
    }
  }
}
