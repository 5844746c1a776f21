package io.github.opcuamcp.core.internal.space.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.RecordCodec;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/**
 * A table, filled in.
 *
 * @param warnings where the server departs from the table
 * @param variables the variables that were read, in the table's order
 */
public record Reading(ObjectNode json, List<String> warnings, Map<NodeId, Variable> variables) {
  /** What is needed to show further values of a variable in the same way. */
  public record Variable(String path, LongFunction<Optional<String>> labels) {}

  /**
   * Reads a table for a node.
   *
   * @throws ToolException with {@code BadTypeDefinitionInvalid} if the node is not of the type
   */
  public static Reading of(
      UaSession session,
      NodeId node,
      NodeAddress type,
      String typeName,
      Member table,
      ReadLimits limits,
      NativeJson values) {
    var snapshot = new LearntNodes(session, limits);
    Place start = snapshot.start(node);
    TypeLineage.of(session).load(session, List.of(start.type()));
    if (!snapshot.hasType(start, type)) {
      throw ToolException.invalidArgument(
              start.describe(), "is not an object of " + typeName + " or a subtype")
          .withStatusCode("BadTypeDefinitionInvalid");
    }
    return fill(session, snapshot, start, table, limits, values);
  }

  /** Reads a table for a node of whatever type. */
  public static Reading ofAnyType(
      UaSession session, NodeId node, Member table, ReadLimits limits, NativeJson values) {
    var snapshot = new LearntNodes(session, limits);
    return fill(session, snapshot, snapshot.start(node), table, limits, values);
  }

  private static Reading fill(
      UaSession session,
      LearntNodes snapshot,
      Place start,
      Member table,
      ReadLimits limits,
      NativeJson values) {
    // Each pass gets one level further, and the last finds nothing left to ask.
    Reading reading;
    do {
      reading = new Pass(session.namespaces(), snapshot, limits, values).fill(table, start);
    } while (snapshot.fetch());
    return reading;
  }

  /**
   * The JSON and its {@code warnings} as a reply's record, whose components are the table's keys.
   */
  public <T> T as(Class<T> reply) {
    return RecordCodec.of(reply)
        .read(Json.object().<ObjectNode>setAll(json).set("warnings", Json.of(warnings)), "");
  }
}
