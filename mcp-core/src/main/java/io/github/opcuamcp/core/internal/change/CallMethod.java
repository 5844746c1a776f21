package io.github.opcuamcp.core.internal.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.read.Attributes;
import io.github.opcuamcp.core.read.MethodSignature;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.ChangeTool;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.Proposal;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.TypeSource;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.ValueCodec;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;

final class CallMethod implements ChangeTool<CallMethod.Arguments, CallMethod.Result> {
  record Arguments(
      @Doc("The object that has the method.") NodeAddress objectId,
      @Doc("The method.") NodeAddress methodId,
      @Doc(
              "One JSON text for each input, in order, such as [\"2.5\", \"[1,2]\"]. A String input is taken as it is.")
          @Size(max = 256)
          @Default("[]")
          List<String> inputArguments,
      @Doc("Only check, and say whether it would be permitted.") @Default("false") boolean dryRun,
      @Doc("Omit if there is only one.") Optional<String> sessionName) {}

  record Result(
      NodeAddress objectId,
      NodeAddress methodId,
      boolean dryRun,
      @Doc("The server's answer. Absent in a dry run.") Optional<String> statusCode,
      @Doc("The inputs by name, after conversion.") ObjectNode inputs,
      @Doc("The outputs in order.") List<JsonNode> outputArguments,
      @Doc("The outputs by name.") ObjectNode outputs,
      @Doc("In a dry run: whether the policy permits it. Approval may still be needed.")
          Optional<Boolean> permitted,
      Optional<String> note) {}

  private final Sessions sessions;

  @Inject
  CallMethod(Sessions sessions) {
    this.sessions = sessions;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.of(
            Effect.PLANT,
            "CallMethod",
            "Call a method",
            "Calls a method in the running plant; ReadNode shows its arguments. Use it only when the person asks; it needs the operator's permission and a person's approval. Never repeat it after outcome_unknown.")
        .withTimeout(Duration.ofSeconds(50));
  }

  @Override
  public Proposal<Result> describe(Arguments arguments, ToolCall call) {
    UaSession session = sessions.borrowForChange(arguments.sessionName(), call);
    NodeId object = session.resolve(arguments.objectId(), "objectId");
    NodeId method = session.resolve(arguments.methodId(), "methodId");
    return Attempts.check(
        Change.builder(
                Effect.PLANT,
                "Call this method",
                session.identity(),
                session.namespaces().portable(method).toString())
            .kind(Change.Kind.CALL)
            .detail(Change.OBJECT, session.namespaces().portable(object).toString()),
        arguments.dryRun(),
        attempt -> propose(arguments, session, object, method, attempt));
  }

  private static Proposal<Result> propose(
      Arguments arguments,
      UaSession session,
      NodeId object,
      NodeId method,
      Change.Builder attempt) {
    Attributes read =
        Attributes.read(
            session,
            method,
            List.of(AttributeId.NodeClass, AttributeId.DisplayName, AttributeId.UserExecutable),
            List.of(Requests.attribute(object, AttributeId.DisplayName)));
    DataValue objectName = read.others().get(0);
    if (read.nodeClass() != NodeClass.Method) {
      throw ToolException.invalidArgument(
          "methodId", "must be a Method, not a node of class " + read.nodeClass());
    } else if (read.get(AttributeId.UserExecutable, Boolean.class).equals(Optional.of(false))) {
      throw Statuses.failure(
          "The method's UserExecutable is false, so the call",
          new StatusCode(StatusCodes.Bad_NotExecutable));
    }
    MethodSignature signature = MethodSignature.read(session, method);
    MethodInputs inputs =
        MethodInputs.convert(session, signature.inputs(), arguments.inputArguments());
    // A condition need not be a node, so an object that cannot be read is for the server to judge.
    String owner =
        objectName.value().value() instanceof LocalizedText name ? " of " + name.text() : "";
    for (int i = 0; i < signature.inputs().size(); i++) {
      MethodSignature.Parameter input = signature.inputs().get(i);
      session
          .values()
          .label(inputs.values().get(i), input.type())
          .ifPresent(label -> attempt.detail("Label of " + input.name(), label));
    }
    Change change =
        attempt
            .targetName(read.text(AttributeId.DisplayName).orElse("Method") + owner)
            .newValue(inputs.shown())
            .build();
    if (arguments.dryRun()) {
      return Proposal.preview(
          change,
          decision ->
              new Result(
                  arguments.objectId(),
                  arguments.methodId(),
                  true,
                  Optional.empty(),
                  inputs.shown(),
                  List.of(),
                  Json.object(),
                  Optional.of(decision.permitted()),
                  Optional.of((decision.reason() + " " + decision.hint()).strip())));
    }
    return Proposal.of(
        change,
        permit -> {
          CallMethodResult result =
              session.invoke(
                  permit,
                  new CallMethodRequest(object, method, inputs.values().toArray(Variant[]::new)));
          if (result.getStatusCode().isBad()) {
            throw refused(result, signature);
          }
          ObjectNode outputs =
              outputs(
                  session.forCleanup(), signature, Requests.listOf(result.getOutputArguments()));
          return new Result(
              arguments.objectId(),
              arguments.methodId(),
              false,
              Optional.of(Statuses.name(result.getStatusCode())),
              inputs.shown(),
              outputs.valueStream().toList(),
              outputs,
              Optional.empty(),
              Optional.empty());
        });
  }

  private static ToolException refused(CallMethodResult result, MethodSignature signature) {
    ArrayNode each = Json.array();
    List<StatusCode> statuses = Requests.listOf(result.getInputArgumentResults());
    IntStream.range(0, statuses.size())
        .forEach(
            i ->
                each.addObject()
                    .put("index", i)
                    .put("name", name(signature.inputs(), i))
                    .put("statusCode", Statuses.name(statuses.get(i))));
    ToolException failure =
        Statuses.failure("The call", result.getStatusCode())
            .withDetail("inputArgumentResults", each);
    if (statuses.stream().anyMatch(StatusCode::isBad)) {
      return failure.withHint("details.inputArgumentResults says which input the server refused.");
    }
    return failure.hint().filter(hint -> !hint.isEmpty()).isPresent()
        ? failure
        : failure.withHint(
            "A method can fail halfway. Check the machine's state before you repeat the call.");
  }

  private static String name(List<MethodSignature.Parameter> parameters, int index) {
    return index < parameters.size() ? parameters.get(index).name() : "#" + index;
  }

  private static ObjectNode outputs(
      UaSession session, MethodSignature signature, List<Variant> values) {
    ObjectNode outputs = Json.object();
    for (int i = 0; i < values.size(); i++) {
      NodeAddress declared =
          i < signature.outputs().size()
              ? signature.outputs().get(i).type()
              : TypeIds.BASE_DATA_TYPE;
      try {
        outputs.set(name(signature.outputs(), i), session.values().plain(values.get(i), declared));
      } catch (ToolException e) {
        // The method has run, so a type that cannot be fetched now only leaves its value marked.
        outputs.set(
            name(signature.outputs(), i),
            new ValueCodec(session.namespaces(), TypeSource.of(TypeModel.standard()))
                .plain(values.get(i)));
      }
    }
    return outputs;
  }
}
