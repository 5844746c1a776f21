package io.github.opcuamcp.recorder.internal.source;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Spelling;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;

/**
 * The servers whose recordings a caller may see. A session from {@code Connect} is none of them,
 * since anyone can choose its name.
 */
public final class Servers {
  private static final String ARGUMENT = "session_name";

  private final Sessions sessions;

  @Inject
  Servers(Sessions sessions) {
    this.sessions = sessions;
  }

  public List<String> visible(Caller caller) {
    return sessions.names(caller).stream().filter(sessions::isReserved).toList();
  }

  /** The name that an argument means. It asks no server. */
  public String select(Optional<String> argument, Caller caller) {
    List<String> names = sessions.names(caller);
    Optional<String> given = argument.filter(text -> !text.isBlank()).map(Plan::key);
    List<String> fitting =
        names.stream().filter(name -> given.map(Plan.key(name)::equals).orElse(true)).toList();
    if (names.isEmpty() || (fitting.size() == 1 && !sessions.isReserved(fitting.get(0)))) {
      throw new ToolException(
              ErrorKind.CAPABILITY_NOT_SUPPORTED,
              "Only a server from the settings can be recorded, since a recording outlasts a session from Connect.")
          .withHint(
              "Have the operator add it under servers. WatchValues watches for up to a minute.");
    } else if (fitting.size() != 1) {
      throw ToolException.invalidArgument(
              ARGUMENT,
              given.isEmpty()
                  ? "is required, since there are several sessions: " + String.join(", ", names)
                  : "must name a session; " + Json.excerpt(given.get()) + " does not")
          .withHint(Spelling.hint(given.orElse(""), names));
    }
    return fitting.get(0);
  }

  public UaSession borrow(String name, ToolCall call) {
    return sessions.borrow(Optional.of(name), ARGUMENT, call);
  }
}
