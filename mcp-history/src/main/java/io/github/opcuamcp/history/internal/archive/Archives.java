package io.github.opcuamcp.history.internal.archive;

import io.github.opcuamcp.core.internal.platform.history.Events;
import io.github.opcuamcp.core.internal.platform.history.HistorySource;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/** The history that the servers themselves keep. */
public final class Archives implements HistorySource {
  /** The description of every tool's {@code session_name}. */
  public static final String SESSION_DOC = "If there are several.";

  /** The deadline of a tool that streams. It ends before the minute after which clients give up. */
  public static final Duration LONG_READ = Duration.ofSeconds(50);

  private final Sessions sessions;
  private final Clock clock;

  @Inject
  Archives(Sessions sessions, Clock clock) {
    this.sessions = sessions;
    this.clock = clock;
  }

  @Override
  public String name() {
    return SERVER;
  }

  @Override
  public Signal describe(SignalRef variable, String argument, ToolCall call) {
    return open(variable.server(), call).signal(variable.node(), argument);
  }

  @Override
  public Events events(SignalRef notifier, ToolCall call) {
    Archive archive = open(notifier.server(), call);
    NodeId node = archive.session().resolve(notifier.node(), "node_id");
    archive.requireEvents(node);
    return new ServerEvents(archive.session(), notifier.node(), node);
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

  /** The description of a {@code start_time}. */
  public static final String START_DOC = "ISO 8601, or such as -8h.";

  /** The description of an {@code end_time}. */
  public static final String END_DOC = "Default: now.";
}
