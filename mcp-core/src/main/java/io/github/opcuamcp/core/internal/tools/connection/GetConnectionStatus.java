package io.github.opcuamcp.core.internal.tools.connection;

import io.github.opcuamcp.core.session.SessionStatus;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;

/** The tool {@code GetConnectionStatus}. */
public final class GetConnectionStatus
    implements Tool<GetConnectionStatus.Arguments, GetConnectionStatus.Result> {
  record Arguments(@Doc("One session; default: all.") Optional<String> name) {}

  record Result(int sessionCount, List<SessionView> sessions) {
    static Result of(List<SessionStatus> statuses) {
      return new Result(statuses.size(), statuses.stream().map(SessionView::of).toList());
    }
  }

  private final Sessions sessions;

  @Inject
  GetConnectionStatus(Sessions sessions) {
    this.sessions = sessions;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
        "GetConnectionStatus",
        "Connection status",
        "Lists the servers that you can use, whether each is connected, and if not, why. Use it first, and when a call says that a server is offline.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    return Result.of(
        arguments.name().filter(name -> !name.isBlank()).isPresent()
            ? List.of(sessions.status(arguments.name(), "name", call))
            : sessions.statuses(call));
  }
}
