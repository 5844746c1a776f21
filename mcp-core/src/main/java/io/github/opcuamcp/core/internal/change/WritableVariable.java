package io.github.opcuamcp.core.internal.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.read.Attributes;
import io.github.opcuamcp.core.read.TypeNames;
import io.github.opcuamcp.core.read.VariableFacts;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.settings.ValueLimits;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.value.JsonForm;
import io.github.opcuamcp.core.value.Statuses;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;

/**
 * What the server says about a variable that is to be written, read just now.
 *
 * @param current empty if the value cannot be read, as that of a write-only node cannot
 */
record WritableVariable(
    UaSession session,
    NodeId node,
    Optional<String> displayName,
    NodeAddress type,
    int valueRank,
    Optional<Variant> current,
    VariableFacts.Scale scale) {
  private static final List<AttributeId> ATTRIBUTES =
      List.of(
          AttributeId.NodeClass,
          AttributeId.DisplayName,
          AttributeId.DataType,
          AttributeId.ValueRank,
          AttributeId.AccessLevel,
          AttributeId.UserAccessLevel,
          AttributeId.Value);
  private static final int CURRENT_WRITE = 2;

  static WritableVariable read(UaSession session, NodeId node) {
    VariableFacts facts = VariableFacts.lookUp(session, node);
    Attributes read = Attributes.read(session, node, ATTRIBUTES, facts.items());
    if (read.nodeClass() != NodeClass.Variable) {
      throw ToolException.invalidArgument(
          "nodeId", "must be a Variable, not a node of class " + read.nodeClass());
    }
    requireWrite(read, AttributeId.AccessLevel, StatusCodes.Bad_NotWritable);
    requireWrite(read, AttributeId.UserAccessLevel, StatusCodes.Bad_UserAccessDenied);
    if (facts.rangeNode().isPresent()
        && read.others().get(read.others().size() - 1).statusCode().isBad()) {
      throw Statuses.failure(
          "Reading the EURange that the value must keep to",
          read.others().get(read.others().size() - 1).statusCode());
    }
    VariableFacts.Scale scale = facts.scale(session, read.others());
    if (facts.rangeNode().isPresent()
        && scale.range().isEmpty()
        && read.others().get(read.others().size() - 1).value().isNotNull()) {
      throw new ToolException(
              ErrorKind.SERVICE,
              "The node's EURange is no Range structure, so the value cannot be checked against it. Nothing was sent.")
          .withHint("Have the property corrected or removed on the server.");
    }
    Supplier<ToolException> untyped =
        () ->
            new ToolException(
                ErrorKind.SERVICE,
                "The server does not give the node's DataType and ValueRank, and a type is never guessed.");
    return new WritableVariable(
        session,
        node,
        read.text(AttributeId.DisplayName),
        // Some servers give the null id to a variable that takes any type.
        read.get(AttributeId.DataType, NodeId.class)
            .map(id -> id.isNull() ? TypeIds.BASE_DATA_TYPE : session.namespaces().portable(id))
            .orElseThrow(untyped),
        read.number(AttributeId.ValueRank).orElseThrow(untyped).intValue(),
        Optional.ofNullable(read.values().get(AttributeId.Value)).map(DataValue::value),
        scale);
  }

  private static void requireWrite(Attributes read, AttributeId level, long status) {
    if (read.number(level).filter(bits -> (bits & CURRENT_WRITE) == 0).isPresent()) {
      throw Statuses.failure(
          "The node's " + level + " forbids writing, so the write", new StatusCode(status));
    }
  }

  /** Converts by the declared type, or by {@code named} where the declared one leaves a choice. */
  Variant convert(JsonNode json, Optional<String> named, String argument) {
    return session
        .values()
        .read(json, named.map(this::concrete).orElse(type), valueRank, JsonForm.PLAIN, argument);
  }

  /** Refuses text that would silently change the type of what the node holds. */
  void requireNamedTypes(JsonNode json, Optional<String> named) {
    current.ifPresent(
        value -> {
          JsonNode held = session.values().write(value, JsonForm.VERBOSE);
          boolean open = named.map(this::concrete).orElse(type).equals(TypeIds.BASE_DATA_TYPE);
          OpenTypes.requireNamedType(json, open ? held : held.path("Value"), "value");
        });
  }

  private NodeAddress concrete(String name) {
    TypeModel model = session.types().withTypes(List.of(type));
    Predicate<DataType> named = candidate -> candidate.name().equalsIgnoreCase(name);
    if (model.lineage(type).stream().flatMap(id -> model.find(id).stream()).anyMatch(named)
        || (name.equalsIgnoreCase("Int32") && model.isSubtype(type, TypeIds.ENUMERATION))) {
      return type;
    }
    return model.types().stream()
        .filter(named)
        .map(DataType::id)
        .filter(
            id ->
                model.isSubtype(id, type)
                    && model.find(type).filter(DataType::isAbstract).isPresent())
        .findFirst()
        .orElseThrow(
            () ->
                ToolException.invalidArgument(
                        "dataType",
                        "must agree with the node's DataType "
                            + TypeNames.of(session, type)
                            + "; "
                            + Json.excerpt(name)
                            + " does not")
                    .withHint("Leave dataType out, unless the node's type is abstract."));
  }

  JsonNode plain(Variant value) {
    return session.values().plain(value, type);
  }

  void requireInRange(Variant converted) {
    JsonNode value = plain(converted);
    boolean single = converted.getDataType().equals(Optional.of(OpcUaDataType.Float));
    // Many servers leave an unused EURange at 0 to 0.
    scale
        .range()
        .filter(range -> range.low() != 0 || range.high() != 0)
        .ifPresent(
            range -> {
              boolean reversed = range.low() > range.high();
              var limits =
                  new ValueLimits(
                      bound(reversed ? range.high() : range.low(), single),
                      bound(reversed ? range.low() : range.high(), single),
                      List.of(),
                      Map.of());
              limits
                  .violation(value, Optional.empty())
                  .ifPresent(
                      violation -> {
                        throw ToolException.invalidArgument(
                                "value",
                                "must lie within the node's EURange of "
                                    + range.low()
                                    + " to "
                                    + range.high()
                                    + scale.unit().map(unit -> " " + unit).orElse("")
                                    + ": "
                                    + violation)
                            .withStatusCode("BadOutOfRange");
                      });
            });
  }

  /** A Float is compared by its shortest text, so a limit that was widened from one must be too. */
  private static Optional<BigDecimal> bound(double limit, boolean single) {
    if (!Double.isFinite(limit)) {
      return Optional.empty();
    }
    return Optional.of(
        single && (float) limit == limit
            ? new BigDecimal(Float.toString((float) limit))
            : BigDecimal.valueOf(limit));
  }
}
