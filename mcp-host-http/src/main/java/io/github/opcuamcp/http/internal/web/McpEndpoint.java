package io.github.opcuamcp.http.internal.web;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteStreams;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.BoundTool;
import io.github.opcuamcp.core.internal.platform.turn.Pace;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.http.internal.login.Refusal;
import io.github.opcuamcp.http.internal.traffic.Call;
import io.github.opcuamcp.http.internal.traffic.Limits;
import io.github.opcuamcp.http.internal.traffic.Metrics;
import io.github.opcuamcp.http.internal.traffic.Visits;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Hands a known user's request to the transport of its protocol era. It adds what the SDK lacks:
 * sessions that belong to a user, limits, cancellation, and arguments exactly as they were sent.
 */
final class McpEndpoint {
  static final String PATH = "/mcp";
  static final String SESSION = "Mcp-Session-Id";

  private static final String VERSION = "MCP-Protocol-Version";

  private final Questions questions = new Questions();
  private final Pace pace = new Pace();
  private final ToolSet tools;
  private final Transports transports;
  private final Visits visits;
  private final Metrics metrics;
  private final Limits limits;

  McpEndpoint(ToolSet tools, Transports transports, Visits visits, Metrics metrics, Limits limits) {
    this.tools = tools;
    this.transports = transports;
    this.visits = visits;
    this.metrics = metrics;
    this.limits = limits;
  }

  void serve(Caller caller, HttpServletRequest request, HttpServletResponse response)
      throws Refusal, IOException, ServletException {
    try (Visits.Ticket ticket = visits.enter(caller)) {
      String session = requireNonNullElse(request.getHeader(SESSION), "");
      if (request.getMethod().equals("POST")) {
        post(caller, ticket, session, request, response);
        return;
      } else if (!session.isEmpty()) {
        ticket.requireSession(session);
      }
      if (session.isEmpty() || !request.getMethod().equals("DELETE")) {
        // Progress and questions travel with their call, so there is nothing to listen for.
        response.setHeader("Allow", "POST, DELETE");
        response.setStatus(405);
        return;
      }
      ticket.endSession(session);
      transports.classic().service(request, response);
    }
  }

  private void post(
      Caller caller,
      Visits.Ticket ticket,
      String session,
      HttpServletRequest request,
      HttpServletResponse response)
      throws Refusal, IOException, ServletException {
    Envelope message = Envelope.parse(body(request, ticket));
    request.setAttribute(Door.REQUEST_ID, message.json().get("id"));
    boolean modern = isModern(message, session, request.getHeader(VERSION));
    if (modern) {
      ticket.withoutSession();
    } else if (message.isInitialize()) {
      // The SDK keeps what a client says of itself for as long as its session.
      if (message.text().length() > Limits.SMALL_BYTES) {
        throw new Refusal(413, "initialize may have at most " + Limits.SMALL_BYTES + " bytes.");
      }
    } else if (session.isEmpty()) {
      throw new Refusal(
          400, "Send initialize first, and then its " + SESSION + " header with each request.");
    } else {
      ticket.requireSession(session);
      if (message.method().equals("notifications/cancelled")) {
        ticket.cancel(session, message.json().at("/params/requestId").toString());
        response.setStatus(202);
        return;
      } else if (!message.json().has("method") && questions.takeLate(session, message.json())) {
        response.setStatus(202);
        return;
      }
    }
    Optional<ToolSpec> tool =
        tools
            .tool(message.json().path("params").path("name").asText())
            .filter(unused -> message.isToolCall())
            .map(BoundTool::spec);
    var call =
        new Call(
            modern ? "" : session,
            message.json().path("id").toString(),
            tool.filter(spec -> !spec.isReadOnly()).isPresent());
    long start = System.nanoTime();
    if (message.isRequest()) {
      ticket.begin(call);
    }

    var ok = new AtomicBoolean();
    // What is no tool call, such as a person's answer, must not wait behind the calls.
    try (Pace.Place unused = pace.enter(() -> tool.isEmpty() || call.isCancelled());
        var hangUp = new HangUp(request);
        Questions.Asking asking = questions.during(modern ? "" : session)) {
      var outlet =
          new Outlet(
              response,
              call,
              id -> ticket.addSession(id).ifPresent(old -> delete(old, request, response)),
              asking::sending);
      (modern ? transports.modern() : transports.classic())
          .service(
              new Replayed(
                  request,
                  message.text(),
                  transports.context(
                      caller,
                      message.arguments(),
                      () -> call.isCancelled() || (modern && hangUp.hasHappened()),
                      asking,
                      reply -> {
                        ok.set(!reply.error());
                        outlet.expectReply();
                      })),
              outlet);
    } finally {
      tool.ifPresent(spec -> metrics.called(spec.name(), ok.get(), System.nanoTime() - start));
    }
  }

  /** A version that we do not know goes to the newer server, whose refusal lists what it speaks. */
  private boolean isModern(Envelope message, String session, @Nullable String version)
      throws Refusal {
    if (message.isInitialize()) {
      return false;
    }
    boolean other =
        version != null
            && !version.equals("2024-11-05")
            && !transports.classicVersions().contains(version);
    if (other && !session.isEmpty() && !message.namesItsVersion()) {
      throw new Refusal(400, VERSION + " must be the version that initialize agreed on.");
    }
    return other || message.namesItsVersion();
  }

  private byte[] body(HttpServletRequest request, Visits.Ticket ticket)
      throws IOException, Refusal {
    int most = limits.maxRequestBytes();
    long declared = request.getContentLengthLong();
    InputStream in = new Punctual(request.getInputStream());
    if (declared <= most) {
      byte[] body =
          in.readNBytes(
              declared < 0 || declared > Limits.SMALL_BYTES
                  ? Limits.SMALL_BYTES + 1
                  : (int) declared + 1);
      if (body.length > Limits.SMALL_BYTES && body.length <= most) {
        ticket.reserve(declared < 0 ? most : declared);
        body =
            com.google.common.primitives.Bytes.concat(body, in.readNBytes(most + 1 - body.length));
      }
      if (body.length <= most) {
        return body;
      }
    }
    // A client that is cut off while it sends would report that, and not our reason.
    if (declared <= 4L * most) {
      ByteStreams.exhaust(ByteStreams.limit(in, 4L * most));
    }
    throw new Refusal(
        413,
        "A request may have at most "
            + most
            + " bytes. Send less at a time, or have the administrator raise http.maxRequestBytes.");
  }

  /** The SDK ends a session only for a DELETE request. */
  private void delete(String session, HttpServletRequest request, HttpServletResponse response) {
    try {
      transports
          .classic()
          .service(
              new HttpServletRequestWrapper(request) {
                @Override
                public String getMethod() {
                  return "DELETE";
                }

                @Override
                public String getHeader(String name) {
                  return name.equalsIgnoreCase(SESSION) ? session : super.getHeader(name);
                }
              },
              new HttpServletResponseWrapper(response) {
                @Override
                public void sendError(int status) {}
              });
    } catch (IOException | ServletException e) {
      LoggerFactory.getLogger(McpEndpoint.class).warn("An MCP session could not be ended", e);
    }
  }

  /** A body that trickles in would hold its thread, and its share of the limits, for ever. */
  private static final class Punctual extends FilterInputStream {
    private final long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);

    Punctual(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (System.nanoTime() - end > 0) {
        throw new IOException("The request's body took more than a minute");
      }
      return super.read(into, offset, length);
    }
  }
}
