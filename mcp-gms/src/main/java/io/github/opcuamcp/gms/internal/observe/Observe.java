package io.github.opcuamcp.gms.internal.observe;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.space.model.ReadLimits;
import io.github.opcuamcp.core.internal.space.model.Reading;
import io.github.opcuamcp.core.observe.Observation;
import io.github.opcuamcp.core.observe.ObservationWindow;
import io.github.opcuamcp.core.observe.ObservedValue;
import io.github.opcuamcp.core.subscription.Grant;
import io.github.opcuamcp.core.subscription.Granted;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.JsonName;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.gms.internal.CommonArguments;
import io.github.opcuamcp.gms.internal.Gms;
import io.github.opcuamcp.gms.internal.GmsCalls;
import io.github.opcuamcp.gms.internal.GmsSession;
import io.github.opcuamcp.gms.internal.results.ResultNodes;
import io.github.opcuamcp.gms.internal.system.SystemTables;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

final class Observe implements Tool<Observe.Arguments, Observed> {
  private static final int MAX_VARIABLES = 256;

  enum Kind {
    @JsonName("Data")
    DATA,
    @JsonName("Events")
    EVENTS,
    @JsonName("Conditions")
    CONDITIONS,
    @JsonName("IntermediateResults")
    INTERMEDIATE_RESULTS
  }

  record Characteristic(
      @Doc("Such as Bore.") @Size(min = 1, max = 256) String name,
      @Doc("Often the system's.") @Bounds(min = 0, max = 65_535) int namespaceIndex) {
    Characteristic {
      CommonArguments.checkText("characteristics.name", name);
    }
  }

  record Arguments(
      @Doc(SYSTEM) NodeAddress systemNodeId,
      @Doc("What to watch.") @Default("Data") Kind kind,
      @Doc("How long; at most 50 for a chat client.") @Bounds(min = 1, max = 60) @Default("5")
          int durationSeconds,
      @Doc("Stop after this many.") @Bounds(min = 1, max = 100) @Default("50")
          int maximumNotifications,
      @Doc("Browse names, for IntermediateResults.") @Size(max = 32)
          Optional<List<Characteristic>> characteristics,
      @Doc("Leave out initial values and results' content.") @Default("false") boolean brief,
      @Doc(BYTES) @Bounds(min = 1024, max = 1_048_576) @Default("131072") int maximumResponseBytes,
      @Doc(SESSION) @Size(min = 1, max = 128) Optional<String> sessionName)
      implements CommonArguments {
    Arguments {
      CommonArguments.checkSystem(systemNodeId);
      if (characteristics.isPresent() && kind != Kind.INTERMEDIATE_RESULTS) {
        throw CommonArguments.invalid("characteristics", "needs kind IntermediateResults");
      } else if (characteristics
          .filter(list -> Set.copyOf(list).size() != list.size())
          .isPresent()) {
        throw CommonArguments.invalid(
            "characteristics", "must not repeat a name within a namespace");
      }
    }
  }

  private final GmsCalls calls;
  private final Clock clock;

  @Inject
  Observe(GmsCalls calls, Clock clock) {
    this.calls = calls;
    this.clock = clock;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "gms_observe",
            "Observe a measuring system",
            "Watches a system's live Data, Events or IntermediateResults for some seconds, or lists its retained alarms (Conditions). Dropped notifications set isError.")
        .withIdempotent(false)
        .withTimeout(Duration.ofSeconds(90));
  }

  @Override
  public Observed call(Arguments arguments, ToolCall call) {
    GmsSession session = calls.open(arguments, call);
    NodeId system = session.system(arguments.systemNodeId());
    var window =
        new ObservationWindow(
            session.ua(), call, clock, Duration.ofSeconds(arguments.durationSeconds()));
    int limit = arguments.maximumNotifications();
    Function<Variant, ObjectNode> values =
        arguments.brief()
            ? value -> withoutContent(session.json().value(value))
            : session.json()::value;
    Observed observed =
        switch (arguments.kind()) {
          case DATA -> data(session, system, window, limit, arguments.brief());
          case EVENTS -> SystemEvents.of(session, system, values).events(window, limit);
          case CONDITIONS -> SystemEvents.of(session, system, values).conditions(window, limit);
          case INTERMEDIATE_RESULTS ->
              new IntermediateEvents(session, arguments.characteristics().orElse(List.of()), values)
                  .observe(
                      window,
                      new ResultNodes(session, arguments.systemNodeId()).currentManagement(),
                      limit);
        };
    return GmsCalls.whole(
        observed,
        call,
        arguments.kind() == Kind.CONDITIONS
            ? "ListAlarms lists the same alarms in less room."
            : "Set brief, or lower maximumNotifications or durationSeconds.");
  }

  /** One result of a large part can be longer than a whole reply. */
  private static ObjectNode withoutContent(ObjectNode value) {
    if (value.at("/Value/Value") instanceof ObjectNode result) {
      result.remove("ResultContent");
    }
    return value;
  }

  private static Observed data(
      GmsSession session, NodeId system, ObservationWindow window, int limit, boolean brief) {
    Reading watched = session.read(system, SystemTables.WATCHED, MAX_VARIABLES);
    Map<NodeId, Reading.Variable> variables = watched.variables();
    if (variables.isEmpty()) {
      throw Gms.unsupported("This system has none of the variables that are watched.");
    } else if (variables.size() > MAX_VARIABLES) {
      throw ReadLimits.exceeded(
          "The system has "
              + variables.size()
              + " variables to watch, and the limit is "
              + MAX_VARIABLES
              + ".",
          "WatchValues can watch those that you choose.");
    }
    List<Grant> grants = new ArrayList<>();
    // Initial values that are not shown must not use up the limit.
    ObservationWindow.Values seen =
        window.values(
            variables.keySet(), brief ? limit + variables.size() : limit, true, grants::addAll);
    Function<List<ObservedValue>, List<Observed.Sample>> samples =
        values ->
            values.stream()
                .filter(value -> !(brief && value.initial()))
                .map(
                    value -> {
                      Reading.Variable variable = requireNonNull(variables.get(value.node()));
                      return new Observed.Sample(
                          NodeAddress.of(value.node()),
                          variable.path(),
                          session.json().sample(value.value(), variable.labels()),
                          value.initial(),
                          value.arrival().publishTime().orElse(null),
                          value.arrival().time(),
                          value.arrival().sequenceNumber());
                    })
                .toList();
    Observation<ObservedValue> changes = seen.changes();
    return new Observed.Data(
        samples.apply(changes.items()),
        Optional.of(seen.initialValues()).filter(values -> !values.isEmpty()).map(samples),
        changes.completionReason(),
        changes.limitReached(),
        changes.dropped(),
        Granted.worst(grants),
        Granted.note(grants),
        watched.warnings());
  }
}
