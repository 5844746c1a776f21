package io.github.opcuamcp.core.internal.space.variable;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.value.Statuses;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;

/**
 * Some attributes of one node. One that the node lacks, or that is Bad, is absent.
 *
 * @param others the results of the items that shared the request
 */
public record Attributes(Map<AttributeId, DataValue> values, List<DataValue> others) {
  /**
   * Reads in one request. {@code wanted} starts with NodeClass, whose failure means no such node.
   */
  public static Attributes read(
      UaSession session, NodeId node, List<AttributeId> wanted, List<ReadValueId> others) {
    List<DataValue> results =
        session.read(
            Stream.concat(
                    wanted.stream().map(attribute -> Requests.attribute(node, attribute)),
                    others.stream())
                .toList());
    return of(node, wanted, results);
  }

  /** From results that are at hand: those of {@code wanted}, then any others. */
  public static Attributes of(NodeId node, List<AttributeId> wanted, List<DataValue> results) {
    if (results.get(0).statusCode().isBad()) {
      throw Statuses.failure(
          "Reading " + Json.excerpt(NodeAddress.of(node).toString()), results.get(0).statusCode());
    }
    Map<AttributeId, DataValue> values = new EnumMap<>(AttributeId.class);
    IntStream.range(0, wanted.size())
        .filter(i -> !results.get(i).statusCode().isBad())
        .forEach(i -> values.put(wanted.get(i), results.get(i)));
    return new Attributes(values, results.subList(wanted.size(), results.size()));
  }

  public <T> Optional<T> get(AttributeId attribute, Class<T> type) {
    return Optional.ofNullable(values.get(attribute))
        .map(value -> value.value().value())
        .filter(type::isInstance)
        .map(type::cast);
  }

  public Optional<Long> number(AttributeId attribute) {
    return get(attribute, Number.class).map(Number::longValue);
  }

  public Optional<String> text(AttributeId attribute) {
    return get(attribute, LocalizedText.class).map(LocalizedText::text);
  }

  public NodeClass nodeClass() {
    return number(AttributeId.NodeClass)
        .map(value -> NodeClass.from(value.intValue()))
        .orElse(NodeClass.Unspecified);
  }
}
