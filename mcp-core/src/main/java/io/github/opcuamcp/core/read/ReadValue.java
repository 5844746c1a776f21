package io.github.opcuamcp.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.UaTimes;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;
import org.jspecify.annotations.Nullable;

final class ReadValue implements Tool<ReadValue.Arguments, ReadValue.Result> {
  record Arguments(
      @Doc("A variable, such as ns=2;s=Oven.Temperature or nsu=urn:line1;s=Oven.Temperature.")
          NodeAddress nodeId,
      @Doc("Part of a long array, such as 0:99.") Optional<String> indexRange,
      @Doc("Omit if there is only one.") Optional<String> sessionName) {
    Arguments {
      indexRange.ifPresent(IndexRange::parse);
    }
  }

  record Result(
      NodeAddress nodeId,
      @Doc("Plain JSON. An integer beyond 2^53, NaN and the infinities are strings.")
          JsonNode value,
      @Doc("The name of an enumeration's value.") Optional<String> label,
      Optional<String> unit,
      @Doc("The EURange.") Optional<VariableFacts.Span> range,
      @Doc("Good, or an Uncertain status.") String statusCode,
      @Nullable String sourceTimestamp,
      @Nullable String serverTimestamp,
      @Doc("The declared DataType's name.") Optional<String> dataType,
      @Doc("The value's built-in type, where the declared one leaves it open.")
          Optional<String> valueType) {}

  private final Sessions sessions;

  @Inject
  ReadValue(Sessions sessions) {
    this.sessions = sessions;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
        "ReadValue",
        "Read a value",
        "Reads one variable's current value with its status, time, unit and range; structures are decoded. Use FindNodes to get the NodeId, and ReadValues for many.");
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    UaSession session = sessions.borrow(arguments.sessionName(), call);
    NodeId node = session.resolve(arguments.nodeId(), "nodeId");
    VariableFacts facts = VariableFacts.of(session, node);
    Optional<IndexRange> range = arguments.indexRange().map(IndexRange::parse);
    List<ReadValueId> items =
        new ArrayList<>(
            List.of(
                part(node, range.map(IndexRange::text).orElse(null)),
                Requests.attribute(node, AttributeId.DataType)));
    items.addAll(facts.items());
    range.ifPresent(asked -> items.add(part(node, asked.probe())));
    List<DataValue> results = session.read(items);
    DataValue read = results.get(0);
    if (read.statusCode().isBad()) {
      throw Statuses.failure(
          "Reading " + Json.excerpt(arguments.nodeId().toString()), read.statusCode());
    }
    Optional<NodeAddress> declared =
        results.get(1).value().value() instanceof NodeId id
            ? Optional.of(session.namespaces().portable(id))
            : Optional.empty();
    NodeAddress type = declared.orElse(TypeIds.BASE_DATA_TYPE);
    boolean open =
        Set.of(TypeIds.BASE_DATA_TYPE, TypeIds.NUMBER, TypeIds.INTEGER, TypeIds.UINTEGER)
            .contains(type);
    VariableFacts.Scale scale = facts.scale(session, results.subList(2, results.size()));
    JsonNode value = session.values().plain(read.value(), type);
    if (range.isPresent() && hasData(session, results.get(results.size() - 1))) {
      value = range.get().cut(value);
    }
    var result =
        new Result(
            arguments.nodeId(),
            value,
            session.values().label(read.value(), type),
            scale.unit(),
            scale.range(),
            Statuses.name(read.statusCode()),
            UaTimes.textOrNull(read.sourceTime()),
            UaTimes.textOrNull(read.serverTime()),
            declared.map(id -> TypeNames.of(session, id)),
            read.value().getDataType().filter(unused -> open).map(Enum::name));
    if (result.value().isArray() && call.sizeOf(result) > call.replyBudget()) {
      throw ToolException.limitExceeded(
          "The array has "
              + result.value().size()
              + " items, which is more than a reply of "
              + call.replyBudget()
              + " bytes holds.",
          "Read it in parts with indexRange, such as 0:99.");
    }
    return result;
  }

  private static ReadValueId part(NodeId node, @Nullable String range) {
    return new ReadValueId(node, AttributeId.Value.uid(), range, QualifiedName.NULL_VALUE);
  }

  private static boolean hasData(UaSession session, DataValue probe) {
    JsonNode value = session.values().plain(probe.value());
    return !probe.statusCode().isBad()
        && !value.isNull()
        && !(value.isArray() && value.isEmpty())
        && !"".equals(value.textValue());
  }
}
