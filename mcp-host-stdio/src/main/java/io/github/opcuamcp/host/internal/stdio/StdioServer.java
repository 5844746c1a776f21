package io.github.opcuamcp.host.internal.stdio;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.host.internal.protocol.Batch;
import io.github.opcuamcp.host.internal.protocol.ClassicEra;
import io.github.opcuamcp.host.internal.protocol.Elicitations;
import io.github.opcuamcp.host.internal.protocol.LineReader;
import io.github.opcuamcp.host.internal.protocol.LineWriter;
import io.github.opcuamcp.host.internal.protocol.Message;
import io.github.opcuamcp.host.internal.protocol.ModernEra;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Reads requests line by line, and hands each to its protocol era. */
public final class StdioServer {

  private static final int INTERNAL_ERROR = -32603;
  private static final Set<String> IMMEDIATE = Set.of("initialize", "ping", "tools/list");
  private static final Duration PATIENCE_AT_END = Duration.ofSeconds(10);

  private final LineWriter out;
  private final Elicitations elicitations;
  private final ClassicEra classic;
  private final Supplier<ModernEra> modern;
  private final InFlight inFlight = new InFlight();

  public StdioServer(ToolSet tools, String version, PrintStream stdout) {
    this(() -> tools, Optional.empty(), version, stdout);
  }

  /**
   * @param tools asked for only when a request needs them
   * @param listing the result of {@code tools/list}, if it is known without them
   */
  public StdioServer(
      Supplier<ToolSet> tools, Optional<String> listing, String version, PrintStream stdout) {
    var writer = new LineWriter(stdout);
    out = writer;
    elicitations = new Elicitations(writer);
    classic = new ClassicEra(tools, listing, Caller.LOCAL, version, writer, elicitations);
    modern = Suppliers.memoize(() -> new ModernEra(tools.get(), Caller.LOCAL, version, writer));
  }

  /** Serves until the input ends. */
  public void serve(InputStream in) throws IOException {
    var lines = new LineReader(in);
    try {
      for (Optional<LineReader.Line> line = lines.next(); line.isPresent(); line = lines.next()) {
        try {
          Optional<List<LineReader.Line>> parts =
              classic.takesBatches() ? Batch.split(line.get()) : Optional.empty();
          if (parts.isPresent()) {
            var batch = new Batch(out, parts.get().size());
            parts.get().forEach(part -> take(part, batch.responses(), batch::finishOne));
          } else {
            take(line.get(), out, () -> {});
          }
        } catch (Message.Malformed e) {
          out.error(e.id, e.code, String.valueOf(e.getMessage()));
        } catch (RuntimeException | OutOfMemoryError e) {
          LoggerFactory.getLogger(StdioServer.class).error("A line was skipped", e);
        }
      }
    } finally {
      elicitations.endOfInput();
      inFlight.drain(PATIENCE_AT_END);
    }
  }

  private void take(LineReader.Line line, LineWriter out, Runnable finished) {
    boolean running = false;
    try {
      running = Message.parse(line).filter(message -> dispatch(message, out, finished)).isPresent();
    } catch (Message.Malformed e) {
      out.error(e.id, e.code, String.valueOf(e.getMessage()));
    } finally {
      if (!running) {
        finished.run();
      }
    }
  }

  /** True if the message goes on on another thread, which will run {@code finished}. */
  private boolean dispatch(Message message, LineWriter out, Runnable finished) {
    Object id = message.id();
    String method = message.method();
    if (!message.json().has("method")) {
      elicitations.answer(message);
    } else if (id == null) {
      if (method.equals("notifications/cancelled")) {
        inFlight.cancel(Json.toPlain(message.json().at("/params/requestId")));
      }
    } else if (IMMEDIATE.contains(method) && !message.isModern()) {
      // On this thread, so that a request right behind initialize knows what the client can do.
      respond(id, message, out, () -> false);

    } else if (inFlight.isFull(message)) {
      refuseAsBusy(id, message, out);
    } else {
      inFlight.start(
          id,
          message,
          request -> {
            try {
              respond(id, message, out, request::isCancelled);
            } finally {
              finished.run();
            }
          });
      return true;
    }
    return false;
  }

  private static void refuseAsBusy(Object id, Message message, LineWriter out) {
    var busy =
        new ToolException(
                ErrorKind.BUSY,
                "Too many calls are running: at most "
                    + InFlight.MAX_CALLS
                    + ", and fewer if they are large.")
            .withHint("Wait for some replies, then repeat the call.");
    if (message.method().equals("tools/call") && !message.isModern()) {
      out.toolResult(id, Reply.of(busy));
    } else {
      out.error(id, INTERNAL_ERROR, busy.getMessage());
    }
  }

  private void respond(Object id, Message message, LineWriter out, BooleanSupplier cancelled) {
    try {
      if (message.arguments().isPresent() && !message.method().equals("tools/call")) {
        ((ObjectNode) message.json().get("params"))
            .set("arguments", Json.parse(message.arguments().get()));
      }
      if (message.isModern()) {
        modern.get().request(id, message, cancelled);
      } else {
        classic.request(id, message, out, cancelled);
      }
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      if (!cancelled.getAsBoolean()) {
        LoggerFactory.getLogger(StdioServer.class).error("{} failed", message.method(), e);
        out.error(
            id,
            INTERNAL_ERROR,
            "The request failed ("
                + Throwables.getRootCause(e).getClass().getSimpleName()
                + "). The host's log has the details.");
      }
    }
  }
}
