package io.github.opcuamcp.core.internal.host.fit;

import java.util.List;
import java.util.Optional;

/**
 * A pack's word on whether {@code init} should select it. Found by {@link java.util.ServiceLoader}.
 */
public interface Fit {
  /**
   * What was found on a server.
   *
   * @param keepsHistory it announces history, or some of its variables have one
   * @param recorded the operator wants it recorded
   */
  record Survey(List<String> namespaces, boolean keepsHistory, boolean recorded) {}

  String profile();

  /** Why the server has use for the pack, in a few words; empty if it has none. */
  Optional<String> reason(Survey server);
}
