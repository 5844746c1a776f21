package io.github.opcuamcp.core.observe;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.UaTimes;
import io.github.opcuamcp.core.value.ValueCodec;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.jspecify.annotations.Nullable;

final class WatchValues implements Tool<WatchValues.Arguments, WatchValues.Result> {
  record Arguments(
      @Doc("The variables.") @Size(min = 1, max = 256) List<NodeAddress> nodeIds,
      @Doc("How long to watch.") @Bounds(min = 1, max = 60) @Default("5") int durationSeconds,
      @Doc("Stop after this many values.") @Bounds(min = 1, max = 1000) @Default("100")
          int maximumNotifications,
      @Doc("Omit if there is only one.") Optional<String> sessionName) {}

  record Item(
      NodeAddress nodeId,
      @Doc("Plain JSON; null if the status is Bad.") JsonNode value,
      String statusCode,
      @Nullable String sourceTimestamp,
      @Nullable String serverTimestamp,
      @Doc("True for the value at the start.") boolean initial) {}

  record Refused(NodeAddress nodeId, String statusCode) {}

  record Result(
      @Doc("Each variable's initial value, then the changes as they came.") List<Item> changes,
      @Doc("The initial values, if they alone would have filled maximumNotifications.")
          Optional<List<Item>> initialValues,
      @Doc("Variables that the server would not watch.") List<Refused> refused,
      @Doc("WindowElapsed, LimitReached or ReplyFull.") String completionReason,
      boolean limitReached,
      @Doc("At least this many values came but are not listed.") int droppedNotifications) {}

  private final Sessions sessions;
  private final Clock clock;

  @Inject
  WatchValues(Sessions sessions, Clock clock) {
    this.sessions = sessions;
    this.clock = clock;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "WatchValues",
            "Watch values",
            "Watches variables for some seconds, and lists their initial values and every change. Use it instead of reading again and again.")
        .withIdempotent(false)
        .withTimeout(Duration.ofSeconds(90));
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    UaSession session = sessions.borrow(arguments.sessionName(), call);
    Map<NodeId, NodeAddress> asked = new LinkedHashMap<>();
    List<Refused> refused = new ArrayList<>();
    for (NodeAddress address : arguments.nodeIds()) {
      session
          .find(address)
          .ifPresentOrElse(
              node -> asked.putIfAbsent(node, address),
              () -> refused.add(new Refused(address, "BadNodeIdUnknown")));
    }
    if (asked.isEmpty()) {
      // Fails, and names the namespace that the server lacks.
      session.resolve(arguments.nodeIds().get(0), "nodeIds[0]");
    }
    ObservationWindow.Values seen =
        new ObservationWindow(session, call, clock, Duration.ofSeconds(arguments.durationSeconds()))
            .values(asked.keySet(), arguments.maximumNotifications(), false);
    asked.forEach(
        (node, address) ->
            Optional.ofNullable(seen.refused().get(node))
                .ifPresent(status -> refused.add(new Refused(address, Statuses.name(status)))));

    var room = new ReplyRoom(call);
    List<Refused> listed = room.fit(refused);
    List<Item> initial = room.fit(items(seen.initialValues(), asked, session.values()));
    List<Item> changes = room.fit(items(seen.changes().items(), asked, session.values()));
    return new Result(
        changes,
        Optional.of(initial).filter(items -> !items.isEmpty()),
        listed,
        room.omitted() > 0 ? "ReplyFull" : seen.changes().completionReason(),
        seen.changes().limitReached() || room.omitted() > 0,
        seen.changes().dropped() + room.omitted());
  }

  private static List<Item> items(
      List<ObservedValue> values, Map<NodeId, NodeAddress> asked, ValueCodec codec) {
    codec.prefetch(values.stream().map(each -> each.value().value()).toList());
    return values.stream()
        .map(
            each -> {
              DataValue read = each.value();
              return new Item(
                  requireNonNull(asked.get(each.node())),
                  read.statusCode().isBad() ? NullNode.instance : codec.plain(read.value()),
                  Statuses.name(read.statusCode()),
                  UaTimes.textOrNull(read.sourceTime()),
                  UaTimes.textOrNull(read.serverTime()),
                  each.initial());
            })
        .toList();
  }
}
