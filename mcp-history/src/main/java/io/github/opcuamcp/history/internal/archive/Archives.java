package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/** Opens the archive of a named session. */
public final class Archives {
  /** The description of every tool's {@code session_name}. */
  public static final String SESSION_DOC = "Omit if there is only one.";

  /** The deadline of a tool that streams. It ends before the minute after which clients give up. */
  public static final Duration LONG_READ = Duration.ofSeconds(50);

  private final Sessions sessions;
  private final Clock clock;

  @Inject
  Archives(Sessions sessions, Clock clock) {
    this.sessions = sessions;
    this.clock = clock;
  }

  public Archive open(Optional<String> name, ToolCall call) {
    UaSession session;
    try {
      session = sessions.borrow(name, "session_name", call);
    } catch (ToolException e) {
      throw e.is(ErrorKind.ENDPOINT_OFFLINE)
          ? e.withHint((e.hint().orElse("") + " get_server_status answers while offline.").strip())
          : e;
    }
    return new Archive(
        session,
        clock,
        () -> sessions.status(Optional.of(session.name()), "session_name", call).generation());
  }
}
