package io.github.opcuamcp.core.internal.tools.change;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.github.opcuamcp.core.internal.space.variable.TypeNames;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.read.MethodSignature;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.value.JsonForm;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/**
 * A method's inputs, converted by its InputArguments.
 *
 * @param shown the values by name, for the policy, the person and the audit log
 */
record MethodInputs(List<Variant> values, ObjectNode shown) {
  private static final Pattern SECRET =
      Pattern.compile("(?i)passw|passphrase|pwd|secret|token|credential|private_?key|^pin$");

  /** Inputs at the end may be left out if the method describes them so (OPC 10000-3, 5.7.2). */
  private static int required(
      UaSession session, NodeId method, List<MethodSignature.Parameter> parameters) {
    List<String> optional =
        session
            .browse(List.of(Requests.forward(method, NodeIds.HasOptionalInputArgumentDescription)))
            .get(0)
            .references()
            .stream()
            .map(reference -> String.valueOf(reference.getBrowseName().name()))
            .toList();
    int required = parameters.size();
    while (required > 0 && optional.contains(parameters.get(required - 1).name())) {
      required--;
    }
    return required;
  }

  static MethodInputs convert(
      UaSession session,
      NodeId method,
      List<MethodSignature.Parameter> parameters,
      List<JsonNode> given) {
    int least =
        given.size() < parameters.size()
            ? required(session, method, parameters)
            : parameters.size();
    if (given.size() < least || given.size() > parameters.size()) {
      throw ToolException.invalidArgument(
              "inputArguments",
              "must have "
                  + (least < parameters.size() ? least + " to " : "")
                  + parameters.size()
                  + " items, not "
                  + given.size())
          .withStatusCode(given.size() < least ? "BadArgumentsMissing" : "BadTooManyArguments")
          .withHint(
              "The method takes ("
                  + parameters.stream()
                      .map(
                          parameter ->
                              parameter.name()
                                  + ": "
                                  + TypeNames.of(session, parameter.type())
                                  + "[]".repeat(Math.max(0, Math.min(4, parameter.valueRank()))))
                      .collect(joining(", "))
                  + ").");
    }
    TypeModel model =
        session
            .types()
            .withTypes(parameters.stream().map(MethodSignature.Parameter::type).toList());
    List<Variant> values = new ArrayList<>();
    ObjectNode shown = Json.object();
    ArrayNode problems = Json.array();
    for (int i = 0; i < given.size(); i++) {
      MethodSignature.Parameter parameter = parameters.get(i);
      String path = "inputArguments[" + i + "]";
      boolean text = model.isSubtype(parameter.type(), TypeIds.of(OpcUaDataType.String));
      boolean secret =
          SECRET.matcher(parameter.name()).find()
              && (text || model.isSubtype(parameter.type(), TypeIds.of(OpcUaDataType.ByteString)));
      try {
        JsonNode json =
            text && parameter.valueRank() == -1
                ? given.get(i)
                : GivenValue.read(
                    given.get(i), session, parameter.type(), parameter.valueRank(), path);
        GivenValue.requireEncodable(session, MissingNode.getInstance(), json, path);
        Variant value =
            session
                .values()
                .read(json, parameter.type(), parameter.valueRank(), JsonForm.PLAIN, path);
        values.add(value);
        shown.set(
            parameter.name(),
            secret
                ? TextNode.valueOf("(secret)")
                : session.values().plain(value, parameter.type()));
      } catch (ToolException e) {
        if (!e.is(ErrorKind.INVALID_ARGUMENT)) {
          throw e;
        }
        problems
            .addObject()
            .put("index", i)
            .put("name", parameter.name())
            .put("message", secret ? path + " does not fit its type" : e.getMessage());
      }
    }
    if (!problems.isEmpty()) {
      throw new ToolException(
              ErrorKind.INVALID_ARGUMENT,
              problems
                  .valueStream()
                  .map(
                      problem ->
                          problem.get("name").asText() + ": " + problem.get("message").asText())
                  .collect(joining("; ")))
          .withDetail("argument", "inputArguments")
          .withDetail("inputArgumentResults", problems)
          .withHint("ReadNode on the method shows the types.");
    }
    return new MethodInputs(values, shown);
  }
}
