package io.github.opcuamcp.core.internal.tools.notes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.internal.space.notes.NotesUpdate;
import io.github.opcuamcp.core.internal.space.notes.PlantNotes;
import io.github.opcuamcp.core.internal.space.notes.VariableNote;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Clearance;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.signal.SignalRef;
import io.github.opcuamcp.core.signal.Signals;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.signal.TimeRange;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.ChangeTool;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.JsonTypes;
import io.github.opcuamcp.core.tool.Proposal;
import io.github.opcuamcp.core.tool.ServerIdentity;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import jakarta.inject.Inject;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;

/**
 * The tool {@code SaveNotes}. The file's own reader checks the entries, so that both take the same.
 */
public final class SaveNotes implements ChangeTool<SaveNotes.Arguments, SaveNotes.Result> {
  record Arguments(
      @Doc(
              "Each {node, names?, description?, labels?, bits?, unit?, kind?: number|counter|state|amount, between?: held|sloped, loggedEvery?}.")
          @Size(max = 50)
          @JsonTypes("object")
          Optional<List<JsonNode>> variables,
      @Doc(
              "By name: {state, running, plannedStop?, total?, good?, reject?, idealCycle?, stopReason?}.")
          @JsonTypes("object")
          Optional<Map<String, JsonNode>> machines,
      @Doc("By name, its start: 06:00.") Optional<Map<String, String>> shifts,
      @Doc("By name, a formula.") Optional<Map<String, String>> signals,
      @Doc("Omit if there is only one.") Optional<String> sessionName) {}

  record Result(@Doc("How many entries.") int saved) {}

  private final Sessions sessions;
  private final PlantNotes notes;
  private final Signals signals;
  private final boolean hasFormulas;
  private final Clock clock;

  @Inject
  SaveNotes(
      Sessions sessions,
      PlantNotes notes,
      Signals signals,
      Optional<Signals.Formulas> formulas,
      Clock clock) {
    this.sessions = sessions;
    this.notes = notes;
    this.signals = signals;
    this.hasFormulas = formulas.isPresent();
    this.clock = clock;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.of(
            Effect.LOCAL,
            "SaveNotes",
            "Save plant notes",
            "Keeps what a person says of the plant, for all later chats.")
        .withIdempotent(true);
  }

  @Override
  public Proposal<Result> describe(Arguments arguments, ToolCall call) {
    List<JsonNode> variables = arguments.variables().orElse(List.of());
    Map<String, JsonNode> machines = arguments.machines().orElse(Map.of());
    Map<String, String> shifts = arguments.shifts().orElse(Map.of());
    Map<String, String> formulas = arguments.signals().orElse(Map.of());
    int count = variables.size() + machines.size() + shifts.size() + formulas.size();
    if (count == 0 || count > 50) {
      throw ToolException.invalidArgument(
          "variables, machines, shifts and signals", "must have 1 to 50 entries together");
    }
    ObjectNode entries = Json.object();
    Map<String, String> ownNames = new LinkedHashMap<>();
    ServerIdentity server = ServerIdentity.of("all", "plant notes");
    if (!variables.isEmpty() || !machines.isEmpty()) {
      UaSession session = sessions.borrow(arguments.sessionName(), call);
      server = session.identity();
      ObjectNode own = entries.putObject("servers").putObject(session.name());
      if (!variables.isEmpty()) {
        ArrayNode list = own.putArray("variables");
        Map<NodeId, VariableNote> noted = notes.byNode(session);
        for (JsonNode variable : variables) {
          if (!(variable instanceof ObjectNode entry) || !entry.path("node").isTextual()) {
            throw ToolException.invalidArgument("variables", "must be objects that have a node");
          }
          String given = entry.path("node").asText();
          NodeId node = variable(session, given, "variables", ownNames);
          list.add(
              entry
                  .deepCopy()
                  .put(
                      "node",
                      Optional.ofNullable(noted.get(node))
                          .map(VariableNote::node)
                          .orElseGet(() -> lasting(session, given, node))));
        }
      }
      machines.forEach(
          (name, machine) ->
              own.withObjectProperty("machines")
                  .set(name, machine(session, machine, ownNames, arguments, call)));
    }
    shifts.forEach((name, start) -> entries.withObjectProperty("shifts").put(name, start));
    formulas.forEach((name, formula) -> entries.withObjectProperty("signals").put(name, formula));
    var update = new NotesUpdate(notes, entries, call.caller());
    List<String> servers = sessions.names(call.caller());
    update.check(servers);
    formulas.values().forEach(formula -> compute(formula, "signals", arguments, call));
    Change.Builder change =
        Change.builder(
                Effect.LOCAL,
                "Save these plant notes, for everyone's later answers",
                server,
                "The plant notes")
            .newValue(entries)
            .personRequired(true)
            .permission(Clearance.NOTES);
    ownNames.forEach((node, name) -> change.detail("The server's name for " + node, name));
    return Proposal.of(
        change.build(),
        unused -> {
          update.save(servers);
          return new Result(count);
        });
  }

  private JsonNode machine(
      UaSession session,
      JsonNode given,
      Map<String, String> ownNames,
      Arguments arguments,
      ToolCall call) {
    if (!(given instanceof ObjectNode object)) {
      throw ToolException.invalidArgument("machines", "must have an object for each name");
    }
    ObjectNode machine = object.deepCopy();
    for (String key : List.of("state", "total", "good", "reject", "stopReason")) {
      String name = machine.path(key).asText("").strip();
      boolean named =
          notes.signals(call.caller()).containsKey(name)
              || notes.variables(session.name(), call.caller()).stream()
                  .flatMap(note -> note.names().stream())
                  .anyMatch(name::equalsIgnoreCase);
      if (name.startsWith("=") && name.contains("{")) {
        compute(name, key, arguments, call);
      } else if (!name.isEmpty() && !named) {
        machine.put(key, lasting(session, name, variable(session, name, key, ownNames)));
      }
    }
    return machine;
  }

  /** Parses a formula and looks its operands up. */
  private void compute(String formula, String argument, Arguments arguments, ToolCall call) {
    if (!hasFormulas) {
      throw new ToolException(
          ErrorKind.CAPABILITY_NOT_SUPPORTED,
          "A formula can be checked only with the profile history.");
    }
    long now = Ticks.of(clock.instant());
    var unused =
        signals.signal(
            new SignalRef(arguments.sessionName(), formula),
            argument,
            new Signals.Query(Signals.AUTO, new TimeRange(now - 1, now), call));
  }

  private static NodeId variable(
      UaSession session, String given, String argument, Map<String, String> ownNames) {
    NodeId node = session.resolve(new SignalRef(Optional.empty(), given).node(argument), argument);
    List<DataValue> read =
        session.read(
            List.of(
                Requests.attribute(node, AttributeId.NodeClass),
                Requests.attribute(node, AttributeId.BrowseName)));
    Object kind = read.get(0).value().value();
    if (kind != NodeClass.Variable && !Objects.equals(kind, NodeClass.Variable.getValue())) {
      throw ToolException.invalidArgument(
              argument,
              "must name a variable of " + session.name() + "; " + Json.excerpt(given) + " is none")
          .withHint("FindNodes looks one up by name.");
    }
    ownNames.put(
        given,
        read.get(1).value().value() instanceof QualifiedName name
            ? String.valueOf(name.name())
            : "(unreadable)");
    return node;
  }

  /** A namespace's index may be another's after a restart. */
  private static String lasting(UaSession session, String given, NodeId node) {
    return given.startsWith("ns=") ? session.namespaces().portable(node).toString() : given;
  }
}
