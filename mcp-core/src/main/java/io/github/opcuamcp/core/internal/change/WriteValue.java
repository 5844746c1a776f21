package io.github.opcuamcp.core.internal.change;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.ChangeTool;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.Proposal;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.value.Statuses;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

final class WriteValue implements ChangeTool<WriteValue.Arguments, WriteValue.Result> {
  record Arguments(
      @Doc("The variable.") NodeAddress nodeId,
      @Doc(
              "JSON text in the form that ReadValue gives: 21.5, true, \"text\", [1,2], {\"X\":1}. An enumeration also takes its name.")
          String value,
      @Doc("Only for a node of an abstract type: the type to write, such as UInt16.")
          Optional<String> dataType,
      @Doc("JSON text. The write is refused unless the node holds this now.")
          Optional<String> expectedValue,
      @Doc("Only check, and say whether it would be permitted.") @Default("false") boolean dryRun,
      @Doc("Omit if there is only one.") Optional<String> sessionName) {
    Arguments {
      JsonText.parse(value, "value");
      expectedValue.ifPresent(text -> JsonText.parse(text, "expectedValue"));
    }
  }

  record Result(
      NodeAddress nodeId,
      boolean dryRun,
      @Doc("The server's answer. Absent in a dry run.") Optional<String> statusCode,
      @Doc("Absent if the node cannot be read.") Optional<JsonNode> oldValue,
      @Doc("The value after conversion to the node's type.") JsonNode newValue,
      @Doc("What the node held just after the write. Absent if it could not be read.")
          Optional<JsonNode> readBack,
      Optional<String> unit,
      @Doc("In a dry run: whether the policy permits it. Approval may still be needed.")
          Optional<Boolean> permitted,
      Optional<String> note) {
    /**
     * A long array stands in the reply three times, which must not turn a success into an error.
     */
    Result within(ToolCall call) {
      return call.sizeOf(this) <= call.replyBudget()
          ? this
          : new Result(
              nodeId,
              dryRun,
              statusCode,
              Optional.empty(),
              Json.object().put("$opcua", "omitted"),
              Optional.empty(),
              unit,
              permitted,
              Optional.of(
                  note.map(text -> text + " ").orElse("")
                      + "The values are left out, as they pass the reply limit; ReadValue reads them in parts."));
    }
  }

  private final Sessions sessions;

  @Inject
  WriteValue(Sessions sessions) {
    this.sessions = sessions;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.of(
        Effect.PLANT,
        "WriteValue",
        "Write a value",
        "Writes one variable in the running plant. Use it only when the person asks for that change; it needs the operator's permission and a person's approval. Never repeat it after outcome_unknown.");
  }

  @Override
  public Proposal<Result> describe(Arguments arguments, ToolCall call) {
    UaSession session = sessions.borrowForChange(arguments.sessionName(), call);
    NodeId node = session.resolve(arguments.nodeId(), "nodeId");
    return Attempts.check(
        Change.builder(
                Effect.PLANT,
                "Write this value",
                session.identity(),
                session.namespaces().portable(node).toString())
            .kind(Change.Kind.WRITE),
        arguments.dryRun(),
        change -> propose(arguments, session, node, change, call));
  }

  private static Proposal<Result> propose(
      Arguments arguments, UaSession session, NodeId node, Change.Builder change, ToolCall call) {
    JsonNode asked = JsonText.parse(arguments.value(), "value");
    change.newValue(asked);
    WritableVariable variable = WritableVariable.read(session, node);
    Optional<JsonNode> oldValue = variable.current().map(variable::plain);
    variable.displayName().ifPresent(change::targetName);
    oldValue.ifPresent(change::oldValue);

    Variant value = variable.convert(asked, arguments.dataType(), "value");
    variable.requireNamedTypes(asked, arguments.dataType());
    JsonNode newValue = variable.plain(value);
    change.newValue(newValue);
    variable.requireInRange(value);
    arguments
        .expectedValue()
        .ifPresent(
            text ->
                requireExpected(
                    variable.plain(
                        variable.convert(
                            JsonText.parse(text, "expectedValue"),
                            arguments.dataType(),
                            "expectedValue")),
                    oldValue));

    Optional<String> unit = variable.scale().unit();
    unit.ifPresent(text -> change.detail("Unit", text));
    variable
        .current()
        .flatMap(old -> session.values().label(old, variable.type()))
        .ifPresent(label -> change.detail(Change.OLD_LABEL, label));
    session
        .values()
        .label(value, variable.type())
        .ifPresent(label -> change.detail(Change.NEW_LABEL, label));
    if (arguments.dryRun()) {
      return Proposal.preview(
          change.build(),
          decision ->
              new Result(
                      arguments.nodeId(),
                      true,
                      Optional.empty(),
                      oldValue,
                      newValue,
                      Optional.empty(),
                      unit,
                      Optional.of(decision.permitted()),
                      Optional.of((decision.reason() + " " + decision.hint()).strip()))
                  .within(call));
    }
    return Proposal.of(
        change.build(),
        permit -> {
          StatusCode status = session.write(permit, variable.node(), value);
          if (status.isBad()) {
            throw Statuses.failure(
                "Writing " + Json.excerpt(arguments.nodeId().toString()), status);
          }
          Optional<JsonNode> readBack = readBack(session.forCleanup(), variable);
          Optional<String> note =
              readBack.isEmpty()
                  ? Optional.of(
                      "The server accepted the write, but the value could not be read back.")
                  : readBack
                      .filter(now -> !same(now, newValue))
                      .map(
                          unused ->
                              "The value read back differs from the one written. The device may lag, limit it or have overwritten it.");
          return new Result(
                  arguments.nodeId(),
                  false,
                  Optional.of(Statuses.name(status)),
                  oldValue,
                  newValue,
                  readBack,
                  unit,
                  Optional.empty(),
                  note)
              .within(call);
        });
  }

  private static boolean same(JsonNode one, JsonNode other) {
    return Json.write(one).equals(Json.write(other));
  }

  private static void requireExpected(JsonNode expected, Optional<JsonNode> current) {
    if (current.isEmpty()) {
      throw ToolException.denied(
          "The node's value cannot be read, so expectedValue cannot be checked. Nothing was sent.",
          "Leave expectedValue out for a write-only node.");
    } else if (!same(expected, current.get())) {
      throw ToolException.denied(
              "The node holds "
                  + Json.excerpt(current.get())
                  + ", not the expectedValue "
                  + Json.excerpt(expected)
                  + ". Nothing was sent.",
              "Tell the person; someone else may have changed it.")
          .withDetail("currentValue", current.get());
    }
  }

  /** The write has been made, so nothing here may turn it into an error. */
  private static Optional<JsonNode> readBack(UaSession session, WritableVariable variable) {
    try {
      return Optional.of(session.read(List.of(Requests.value(variable.node()))).get(0))
          .filter(read -> !read.statusCode().isBad())
          .map(read -> session.values().plain(read.value(), variable.type()));
    } catch (ToolException e) {
      return Optional.empty();
    }
  }
}
