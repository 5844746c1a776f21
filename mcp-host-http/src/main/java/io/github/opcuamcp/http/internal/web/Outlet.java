package io.github.opcuamcp.http.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.http.internal.traffic.Call;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.function.Consumer;

/**
 * The response as the SDK's transport gets it. The SDK flushes the headers, the reply and the end
 * one by one; here a call without progress or a question takes one packet.
 */
final class Outlet extends HttpServletResponseWrapper {
  private final Call call;
  private final Consumer<String> onSession;
  private final PrintWriter writer = new PrintWriter(new Frames());
  private volatile boolean last;

  /** {@code onSession} hears of a new MCP session before the client can. */
  Outlet(HttpServletResponse response, Call call, Consumer<String> onSession) {
    super(response);
    this.call = call;
    this.onSession = onSession;
  }

  /** What comes now is the reply, which leaves with the end of the response. */
  void expectReply() {
    last = true;
  }

  @Override
  public void setHeader(String name, String value) {
    if (name.equalsIgnoreCase(McpEndpoint.SESSION)) {
      onSession.accept(value);
    }
    super.setHeader(name, value);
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
      byte[] bytes = pending.toString().getBytes(UTF_8);
      pending.setLength(0);
      if (bytes.length > 0 && !call.isWithdrawn()) {
        getOutputStream().write(bytes);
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
