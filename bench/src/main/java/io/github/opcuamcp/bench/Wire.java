package io.github.opcuamcp.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;

/** The thinnest MCP client over HTTP: one connection, on which one thread writes and reads. */
final class Wire implements AutoCloseable {
  private final Socket socket;
  private final DataInputStream in;
  private String headers;
  private long lastId;

  private Wire(String host, int port, String headers) throws IOException {
    socket = new Socket(host, port);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    this.headers = headers;
  }

  /** A further connection in the same MCP session. */
  Wire another() throws IOException {
    return new Wire(socket.getInetAddress().getHostAddress(), socket.getPort(), headers);
  }

  Wire(URI endpoint, String token) throws IOException {
    this(
        endpoint.getHost(),
        endpoint.getPort(),
        "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
            + token
            + "\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n");
    request(
        "initialize",
        "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{},\"clientInfo\":{\"name\":\"bench\",\"version\":\"1\"}}");
  }

  /** The body of the response, whatever its status. */
  String request(String method, String params) throws IOException {
    String body =
        "{\"jsonrpc\":\"2.0\",\"id\":"
            + ++lastId
            + ",\"method\":\""
            + method
            + "\",\"params\":"
            + params
            + "}";
    socket
        .getOutputStream()
        .write(
            (headers + "Content-Length: " + body.length() + "\r\n\r\n" + body)
                .getBytes(ISO_8859_1));
    int length = -1;
    for (String line = line(); !line.isEmpty(); line = line()) {
      if (line.startsWith("Content-Length: ")) {
        length = Integer.parseInt(line.substring(line.indexOf(' ') + 1));
      } else if (line.startsWith("Mcp-Session-Id: ")) {
        headers += line + "\r\n";
      }
    }
    if (length >= 0) {
      return new String(in.readNBytes(length), ISO_8859_1);
    }
    var chunks = new StringBuilder();
    do {
      length = Integer.parseInt(line(), 16);
      chunks.append(new String(in.readNBytes(length), ISO_8859_1));
      line();
    } while (length > 0);
    return chunks.toString();
  }

  private String line() throws IOException {
    var line = new StringBuilder();
    for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
      line.append((char) next);
    }
    return line.toString().stripTrailing();
  }

  void ask(String call, String expected) throws IOException {
    String reply = request("tools/call", call);
    if (!reply.contains(expected)) {
      throw new IOException("Expected " + expected + " in " + reply);
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
