package io.github.opcuamcp.core.internal.call.lifetime;

import io.github.opcuamcp.core.service.BackgroundService;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Closes what was opened for the tools, newest first, when the tool set closes. */
public final class Owned {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private boolean closed;

  @Inject
  Owned() {}

  /**
   * Returns the resource. If the tool set has closed already, so is the resource, and this throws.
   */
  public <T extends AutoCloseable> T own(T resource) {
    synchronized (this) {
      if (!closed) {
        open.push(resource);
        return resource;
      }
    }
    closeQuietly(resource);
    throw new ToolException(ErrorKind.CANCELLED, "The tool set is closed.");
  }

  public void close() {
    List<AutoCloseable> resources;
    synchronized (this) {
      closed = true;
      resources = List.copyOf(open);
      open.clear();
    }
    // A service goes first, or it would take the closing of a later connection for an outage.
    resources.stream()
        .sorted(Comparator.comparing(resource -> !(resource instanceof BackgroundService)))
        .forEach(Owned::closeQuietly);
  }

  private static void closeQuietly(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception e) {
      LoggerFactory.getLogger(Owned.class).warn("Could not close {}", resource, e);
    }
  }
}
