package io.github.opcuamcp.core.internal.tools.connection;

import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;

/** The tool {@code Disconnect}. */
public final class Disconnect implements Tool<Disconnect.Arguments, Disconnect.Result> {
  record Arguments(@Doc("The session; omit if there is only one.") Optional<String> name) {}

  record Result(
      boolean disconnected,
      Optional<String> name,
      String message,
      @Doc("The names that remain.") List<String> sessions) {}

  private final Sessions sessions;

  @Inject
  Disconnect(Sessions sessions) {
    this.sessions = sessions;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.of(
            Effect.LOCAL,
            "Disconnect",
            "Disconnect",
            "Closes a session. Use it to free one of a controller's few sessions when you are done.")
        .withIdempotent(true);
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    List<String> names = sessions.names(call.caller());
    Optional<String> given = arguments.name().map(String::strip).filter(text -> !text.isEmpty());
    List<String> matching =
        given.map(name -> sessions.resolve(name, call.caller()).stream().toList()).orElse(names);
    if (matching.size() != 1) {
      return new Result(
          false,
          given,
          matching.isEmpty()
              ? "There is no such session."
              : "There are several sessions; name one.",
          names);
    }
    boolean gone = sessions.disconnect(matching.get(0), call);
    return new Result(
        true,
        Optional.of(matching.get(0)),
        gone
            ? "The session is closed."
            : "The session is closed. It is configured, so it connects again when it is next used.",
        sessions.names(call.caller()));
  }
}
