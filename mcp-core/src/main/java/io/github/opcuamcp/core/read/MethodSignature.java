package io.github.opcuamcp.core.read;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.session.Browsed;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.structured.Argument;
import org.eclipse.milo.opcua.stack.core.types.structured.ReferenceDescription;

/** A method's InputArguments and OutputArguments. */
@Internal
public record MethodSignature(List<Parameter> inputs, List<Parameter> outputs) {
  /** One argument. Its name is unique within its list. */
  public record Parameter(
      String name, NodeAddress type, int valueRank, Optional<String> description) {}

  public static MethodSignature read(UaSession session, NodeId method) {
    Browsed browsed = session.browse(List.of(Requests.forward(method, NodeIds.HasProperty))).get(0);
    if (browsed.status().isBad()) {
      throw Statuses.failure("Browsing the method's arguments", browsed.status());
    }
    Map<String, NodeId> properties = new LinkedHashMap<>();
    for (ReferenceDescription reference : browsed.references()) {
      String name = requireNonNullElse(reference.getBrowseName().name(), "");
      if (name.equals("InputArguments") || name.equals("OutputArguments")) {
        session
            .namespaces()
            .resolve(reference.getNodeId())
            .ifPresent(node -> properties.put(name, node));
      }
    }
    Iterator<DataValue> values =
        session.read(properties.values().stream().map(Requests::value).toList()).iterator();
    Map<String, List<Parameter>> lists = new HashMap<>();
    properties.keySet().forEach(name -> lists.put(name, parameters(session, name, values.next())));
    return new MethodSignature(
        lists.getOrDefault("InputArguments", List.of()),
        lists.getOrDefault("OutputArguments", List.of()));
  }

  private static List<Parameter> parameters(UaSession session, String property, DataValue value) {
    if (value.statusCode().isBad()) {
      throw Statuses.failure("Reading the method's " + property, value.statusCode());
    }
    List<Parameter> parameters = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Object item :
        value.value().value() instanceof Object[] items
            ? items
            : Stream.ofNullable(value.value().value()).toArray()) {
      Argument argument =
          session
              .values()
              .standardStructure(item, Argument.class)
              .orElseThrow(
                  () ->
                      new ToolException(
                          ErrorKind.SERVICE, "The method's " + property + " cannot be decoded."));
      String name = requireNonNullElse(argument.getName(), "");
      parameters.add(
          new Parameter(
              !name.isEmpty() && names.add(name) ? name : name + "#" + parameters.size(),
              session.namespaces().portable(argument.getDataType()),
              argument.getValueRank(),
              Optional.ofNullable(argument.getDescription().text())));
    }
    return parameters;
  }
}
