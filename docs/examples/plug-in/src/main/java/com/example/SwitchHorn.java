package com.example;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.ChangeTool;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.Proposal;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.value.Statuses;
import jakarta.inject.Inject;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

final class SwitchHorn implements ChangeTool<SwitchHorn.Arguments, SwitchHorn.Result> {
  record Arguments(
      @Doc("True to sound it.") boolean on,
      @Doc("Omit if there is only one.") Optional<String> sessionName) {}

  record Result(boolean on) {}

  private final Sessions sessions;
  private final HornFactory.Settings settings;

  @Inject
  SwitchHorn(Sessions sessions, HornFactory.Settings settings) {
    this.sessions = sessions;
    this.settings = settings;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.of(Effect.PLANT, "switch_horn", "Switch the horn", "Switches the line's horn.");
  }

  @Override
  public Proposal<Result> describe(Arguments arguments, ToolCall call) {
    UaSession session = sessions.borrowForChange(arguments.sessionName(), call);
    NodeId node = session.resolve(settings.node(), "horn.node");
    String target = session.namespaces().portable(node).toString();
    Change change =
        Change.builder(Effect.PLANT, "Switch the horn", session.identity(), target)
            .kind(Change.Kind.WRITE)
            .newValue(Json.of(arguments.on()))
            .build();
    return Proposal.of(
        change,
        permit -> {
          StatusCode status = session.write(permit, node, new Variant(arguments.on()));
          if (!status.isGood()) {
            throw Statuses.failure("Switching the horn", status);
          }
          return new Result(arguments.on());
        });
  }
}
