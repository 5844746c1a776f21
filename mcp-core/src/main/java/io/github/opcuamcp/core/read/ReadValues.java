package io.github.opcuamcp.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.UaTimes;
import io.github.opcuamcp.core.value.ValueCodec;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

final class ReadValues implements Tool<ReadValues.Arguments, ReadValues.Result> {
  /** Room for the keys around the list. */
  private static final int FRAME_BYTES = 64;

  record Arguments(
      @Doc("The variables.") @Size(min = 1, max = 10_000) List<NodeAddress> nodeIds,
      @Doc("Omit if there is only one.") Optional<String> sessionName) {}

  record Item(
      NodeAddress nodeId,
      @Doc("Plain JSON; null if the status is Bad.") JsonNode value,
      String statusCode,
      @Doc("The same as statusCode.") String serviceResult,
      @Nullable String sourceTimestamp,
      @Nullable String serverTimestamp) {}

  record Result(
      @Doc("In the order of nodeIds.") List<Item> results,
      boolean complete,
      @Doc("If the reply was full: call again with the nodeIds from this index on.")
          Optional<Integer> nextIndex) {}

  private final Sessions sessions;

  @Inject
  ReadValues(Sessions sessions) {
    this.sessions = sessions;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
        "ReadValues",
        "Read many values",
        "Reads the current values of many variables at once. Each has its own status, so one bad node does not fail the rest.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    UaSession session = sessions.borrow(arguments.sessionName(), call);
    List<Optional<NodeId>> nodes = arguments.nodeIds().stream().map(session::find).toList();
    List<DataValue> values =
        session.read(nodes.stream().flatMap(Optional::stream).map(Requests::value).toList());
    ValueCodec codec = session.values();
    codec.prefetch(values.stream().map(DataValue::value).toList());
    Iterator<DataValue> each = values.iterator();
    List<Item> items = new ArrayList<>();
    long room = (long) call.replyBudget() - FRAME_BYTES;
    for (int i = 0; i < nodes.size(); i++) {
      DataValue read =
          nodes.get(i).isPresent()
              ? each.next()
              : new DataValue(
                  Variant.NULL_VALUE,
                  new StatusCode(StatusCodes.Bad_NodeIdUnknown),
                  null,
                  null,
                  null,
                  null);
      String status = Statuses.name(read.statusCode());
      items.add(
          new Item(
              arguments.nodeIds().get(i),
              read.statusCode().isBad() ? NullNode.instance : codec.plain(read.value()),
              status,
              status,
              UaTimes.textOrNull(read.sourceTime()),
              UaTimes.textOrNull(read.serverTime())));
    }
    // Measuring costs as much as writing, so it is skipped where the reply surely fits.
    if (items.stream().mapToLong(ReadValues::mostBytes).sum() > room) {
      for (int i = 0; i < items.size(); i++) {
        room -= call.sizeOf(items.get(i)) + 1L;
        if (room < 0 && i == 0) {
          throw ToolException.limitExceeded(
              "The value of "
                  + Json.excerpt(items.get(0).nodeId().toString())
                  + " alone is larger than a reply.",
              "Read it with ReadValue and indexRange, and leave it out here.");
        } else if (room < 0) {
          return new Result(items.subList(0, i), false, Optional.of(i));
        }
      }
    }
    return new Result(items, true, Optional.empty());
  }

  private static long mostBytes(Item item) {
    String uri = item.nodeId().namespaceUri();
    long text =
        item.nodeId().identifier().length()
            + (uri == null ? 0L : uri.length())
            + (item.value().isTextual() ? item.value().asText().length() : 0L);
    return item.value().isContainerNode()
        ? Integer.MAX_VALUE
        : 200 + 2L * item.statusCode().length() + 6 * text;
  }
}
