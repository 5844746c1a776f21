package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.transfer.TransferRoot;
import io.github.opcuamcp.core.value.Statuses;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/** Saves a variable's value in the caller's own folder. */
final class NoteValue implements Tool<NoteValue.Arguments, NoteValue.Result> {
  record Arguments(
      @Doc("The variable.") NodeAddress nodeId,
      @Doc("A new file.") @Default("note.json") String path,
      @Doc("Omit if there is only one.") Optional<String> sessionName) {}

  record Result(JsonNode value, TransferRoot.Transfer file) {}

  private final Sessions sessions;
  private final TransferRoot files;

  @Inject
  NoteValue(Sessions sessions, TransferRoot files) {
    this.sessions = sessions;
    this.files = files;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.of(
        Effect.LOCAL, "note_value", "Note a value", "Saves a value for the next shift.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    UaSession session = sessions.borrow(arguments.sessionName(), call);
    NodeId node = session.resolve(arguments.nodeId(), "nodeId");
    DataValue read = session.read(List.of(Requests.value(node))).get(0);
    if (read.statusCode().isBad()) {
      throw Statuses.failure("Reading the value", read.statusCode());
    }
    JsonNode value = session.values().plain(read.value());
    byte[] note = Json.write(value).getBytes(UTF_8);
    return new Result(value, files.write("path", arguments.path(), call, out -> out.write(note)));
  }
}
