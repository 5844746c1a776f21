package io.github.opcuamcp.http.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.core.internal.call.rpc.LineWriter;
import io.github.opcuamcp.http.internal.traffic.Call;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.LongSupplier;

/**
 * One request's response as server-sent events. A call without progress or a question takes one
 * packet.
 */
final class EventStream implements AutoCloseable {
  private static final int BUFFER_BYTES = 4096;

  private final HttpServletResponse response;
  private final Call call;
  private final LongSupplier ids;
  private boolean over;

  /** {@code ids} never gives a number twice. */
  EventStream(HttpServletResponse response, Call call, LongSupplier ids) {
    this.response = response;
    this.call = call;
    this.ids = ids;
    response.setContentType("text/event-stream");
  }

  /**
   * Each of its lines becomes an event, which leaves at once or else with the end of the response.
   */
  LineWriter writer(boolean atOnce) {
    var line =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void flush() {
            if (count > 0 && buf[count - 1] == '\n') {
              send(buf, count, atOnce);
              reset();
            }
          }
        };
    return new LineWriter(new PrintStream(line, false, UTF_8), BUFFER_BYTES);
  }

  private synchronized void send(byte[] line, int length, boolean atOnce) {
    if (over || call.isWithdrawn()) {
      return;
    }
    try {
      OutputStream out = response.getOutputStream();
      out.write(("id: " + ids.getAsLong() + "\nevent: message\ndata: ").getBytes(UTF_8));
      out.write(line, 0, length);
      out.write('\n');
      if (atOnce) {
        out.flush();
      }
    } catch (IOException e) {
      // In these protocols a lost connection is no cancellation, so the call goes on.
      over = true;
    }
  }

  /** From now on the response may be another request's. */
  @Override
  public synchronized void close() {
    over = true;
  }
}
