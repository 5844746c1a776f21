package io.github.opcuamcp.http.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.http.internal.traffic.Call;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;

/**
 * The response as the SDK's transport gets it. The SDK flushes the headers, the reply and the end
 * one by one; here a call without progress or a question takes one packet.
 */
final class Outlet extends HttpServletResponseWrapper {
  private final Call call;

  private final PrintWriter writer = new PrintWriter(new Frames());
  private volatile boolean last;

  Outlet(HttpServletResponse response, Call call) {
    super(response);
    this.call = call;
  }

  /** What comes now is the reply, which leaves with the end of the response. */
  void expectReply() {
    last = true;
  }

  @Override
  public void flushBuffer() {}

  @Override
  public PrintWriter getWriter() {
    return writer;
  }

  private final class Frames extends Writer {
    private final StringBuilder pending = new StringBuilder();

    @Override
    public void write(char[] text, int offset, int length) {
      pending.append(text, offset, length);
    }

    @Override
    public void write(String text, int offset, int length) {
      pending.append(text, offset, offset + length);
    }

    @Override
    public void flush() throws IOException {
      String text = pending.toString();
      pending.setLength(0);
      if (!text.isEmpty() && !call.isWithdrawn()) {

        getOutputStream().write(text.getBytes(UTF_8));
        if (!last) {
          getOutputStream().flush();
        }
      }
    }

    @Override
    public void close() throws IOException {
      flush();
    }
  }
}
