package io.github.opcuamcp.core;

import io.github.opcuamcp.core.internal.platform.lifetime.Owned;
import jakarta.inject.Inject;

/** Closes what packs opened, newest first, when the tool set closes. */
public final class Lifetime {
  private final Owned owned;

  @Inject
  Lifetime(Owned owned) {
    this.owned = owned;
  }

  /**
   * Returns the resource. If the tool set has closed already, so is the resource, and this throws.
   */
  public <T extends AutoCloseable> T own(T resource) {
    return owned.own(resource);
  }
}
