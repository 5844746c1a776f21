package io.github.opcuamcp.http.internal.web;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;

/**
 * In the 2026 protocol a client cancels by closing the connection. Jetty does not read from one
 * while its request is being served, so this looks for the end of the input now and then.
 */
final class HangUp implements AutoCloseable {
  private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final EndPoint connection;
  private long nextLook = System.nanoTime() + INTERVAL_NANOS;
  private boolean happened;
  private boolean over;

  HangUp(HttpServletRequest request) {
    connection =
        ServletContextRequest.getServletContextRequest(request)
            .getConnectionMetaData()
            .getConnection()
            .getEndPoint();
  }

  synchronized boolean hasHappened() {
    if (!over && !happened && System.nanoTime() - nextLook > 0) {
      nextLook = System.nanoTime() + INTERVAL_NANOS;
      try {
        int read = connection.fill(BufferUtil.allocate(1));
        // A byte would be a pipelined request, which must not follow a POST (RFC 9112, 9.3.2).
        happened = read != 0;
      } catch (IOException e) {
        happened = true;
      }
      if (happened) {
        connection.close();
      }
    }
    return happened;
  }

  /** From now on the connection is the next request's. */
  @Override
  public synchronized void close() {
    over = true;
  }
}
