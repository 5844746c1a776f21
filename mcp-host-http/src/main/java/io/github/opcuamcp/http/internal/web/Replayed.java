package io.github.opcuamcp.http.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.common.McpTransportContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;

/** A request whose body has been read, as the SDK's transport gets it. */
final class Replayed extends HttpServletRequestWrapper {
  private final byte[] body;
  private final McpTransportContext context;

  Replayed(HttpServletRequest request, String body, McpTransportContext context) {
    super(request);
    this.body = body.getBytes(UTF_8);
    this.context = context;
  }

  static McpTransportContext context(HttpServletRequest request) {
    return request instanceof Replayed replayed ? replayed.context : McpTransportContext.EMPTY;
  }

  @Override
  public long getContentLengthLong() {
    return body.length;
  }

  @Override
  public String getCharacterEncoding() {
    return UTF_8.name();
  }

  @Override
  public ServletInputStream getInputStream() {
    var bytes = new ByteArrayInputStream(body);
    return new ServletInputStream() {
      @Override
      public int read() {
        return bytes.read();
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        return bytes.read(into, offset, length);
      }

      @Override
      public boolean isFinished() {
        return bytes.available() == 0;
      }

      @Override
      public boolean isReady() {
        return true;
      }

      @Override
      public void setReadListener(ReadListener listener) {
        throw new IllegalStateException("The body has been read");
      }
    };
  }
}
