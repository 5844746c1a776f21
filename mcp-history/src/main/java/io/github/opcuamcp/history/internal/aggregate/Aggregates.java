package io.github.opcuamcp.history.internal.aggregate;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Position;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.history.internal.archive.Archive;
import io.github.opcuamcp.history.internal.archive.Capabilities;
import io.github.opcuamcp.history.internal.archive.Histories;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.archive.ServerSignal;
import io.github.opcuamcp.history.internal.reply.Budget;
import io.github.opcuamcp.history.internal.reply.Completeness;
import io.github.opcuamcp.history.internal.reply.Completeness.Reason;
import io.github.opcuamcp.history.internal.reply.GapRecord;
import io.github.opcuamcp.history.internal.reply.ValueRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/** Decides who computes an aggregate, and fits the values into a reply. */
public final class Aggregates {
  private static final Set<String> NOT_FOR_THIS_NODE =
      Set.of("BadAggregateNotSupported", "BadHistoryOperationUnsupported");

  /** Who is to compute. */
  @SnakeCase
  public enum Compute {
    SERVER,
    CLIENT,
    AUTO
  }

  /** What a call asks for. */
  public record Request(NodeAddress node, String function, Intervals intervals, Compute compute) {}

  /** What it gets. */
  public record Answer(
      List<ValueRecord> records,
      Completeness completeness,
      String computedBy,
      Optional<String> unit,
      String source,
      List<GapRecord> gaps,
      Optional<String> note) {}

  private Aggregates() {}

  public static Answer read(Archive archive, Request request, long now, ToolCall call) {
    String name = request.function();
    Optional<ClientFunction> own = ClientFunction.named(name);
    boolean mayCompute = request.compute() != Compute.SERVER && own.isPresent();
    if (request.compute() != Compute.CLIENT) {
      Capabilities capabilities =
          archive.capabilities(known -> known.functions().containsKey(name));
      NodeId function = capabilities.functions().get(name);
      if (function == null && !mayCompute) {
        throw notOffered(archive, capabilities, request, own.isPresent());
      } else if (function != null) {
        ServerSignal signal = archive.signal(request.node(), "node_id");
        try {
          return answer(
              new ServerAggregates(signal, function, request.intervals(), call).read(),
              "server",
              signal,
              request,
              call);
        } catch (ToolException e) {
          String status = e.statusCode().orElse("");
          if (!mayCompute || !NOT_FOR_THIS_NODE.contains(status)) {
            throw explained(e, request, own.isPresent());
          }
        }
      }
    }
    var unused = computable(name);
    return compute(archive.signal(request.node(), "node_id"), request, now, call);
  }

  /** From raw samples, whoever was asked to compute: a recording has no aggregates of its own. */
  public static Answer compute(Signal signal, Request request, long now, ToolCall call) {
    return answer(
        ClientAggregates.read(
            signal, computable(request.function()), request.intervals(), now, call),
        "client",
        signal,
        request,
        call);
  }

  private static ClientFunction computable(String name) {
    return ClientFunction.named(name)
        .orElseThrow(
            () ->
                ToolException.invalidArgument(
                    "aggregate_function",
                    "must be one that the client can compute: " + ClientFunction.names()));
  }

  private static ToolException explained(
      ToolException failure, Request request, boolean computable) {
    String status = failure.statusCode().orElse("");
    if (status.equals("BadAggregateNotSupported") && computable) {
      return failure.withHint("Set compute to client or auto.");
    }
    return failure.is(ErrorKind.SERVICE)
            && failure.hint().orElse("").isEmpty()
            && request.intervals().range().direction() < 0
        ? failure.withHint(
            "Many servers compute aggregates forward only. Swap start_time and end_time.")
        : failure;
  }

  private static ToolException notOffered(
      Archive archive, Capabilities capabilities, Request request, boolean computable) {
    String name = request.function();
    String hint;
    if (capabilities.raw() == Capabilities.Support.NOT_SUPPORTED
        && ServerSignal.of(archive.session(), request.node(), "node_id").history()
            != Capabilities.Support.SUPPORTED) {
      hint =
          "It keeps no raw history either, so setting compute to client cannot help. "
              + Histories.HOW_TO_RECORD;
    } else if (computable) {
      hint = "Set compute to client or auto, and it is computed here from the raw samples.";
    } else {
      hint =
          "With compute set to client or auto, these are computed from the raw samples: "
              + ClientFunction.names()
              + ".";
    }
    String lack =
        capabilities.functions().isEmpty()
            ? "offers no aggregates: the folder AggregateFunctions (i=2997) lists none, nor does i=11201"
            : "does not offer the aggregate "
                + Json.excerpt(name)
                + "; under AggregateFunctions (i=11201 and i=2997) it lists "
                + String.join(", ", capabilities.functions().keySet());
    return archive.refusal(capabilities.aggregates(), lack, hint);
  }

  private static Answer answer(
      Computed computed, String computedBy, Signal signal, Request request, ToolCall call) {
    Outcome outcome = computed.outcome().orTimeout();
    Intervals intervals = request.intervals();
    List<ValueRecord> records =
        computed.values().stream().map(value -> record(value, signal)).toList();
    List<GapRecord> gaps = GapRecord.of(signal.samples(), intervals.range());
    int fitting = Budget.fitting(records, gaps, call);
    List<Reason> reasons = Completeness.reasons(outcome);
    Optional<Position> next = outcome.resumable();
    if (fitting < records.size()) {
      reasons.add(0, Reason.REPLY_LIMIT);
      next =
          Optional.of(
              new Position(
                  intervals.boundary(intervals.indexOf(Ticks.of(computed.values().get(fitting)))),
                  0));
    }
    // A count or a share does not have the variable's unit, and a total has it times seconds.
    boolean sameUnit =
        !request
            .function()
            .matches(".*Count|NumberOf.*|Percent.*|Duration.*|Total.*|Variance.*|WorstQuality.*");
    return new Answer(
        records.subList(0, fitting),
        Completeness.of(
            reasons,
            fitting,
            null,
            outcome.dropped(),
            next.isPresent() || outcome.more(),
            next.map(position -> Completeness.continuation(position, intervals.range()))
                .orElse(null)),
        computedBy,
        signal.unit().filter(unit -> sameUnit),
        Origin.of(signal),
        gaps,
        Completeness.note(outcome).or(() -> deltaNote(computed, signal, request)));
  }

  /** The standard's Delta is last minus first, which is no count of parts across a wrap. */
  private static Optional<String> deltaNote(Computed computed, Signal signal, Request request) {
    boolean fell =
        request.function().startsWith("Delta")
            && computed.values().stream()
                .anyMatch(
                    value ->
                        value.value().value() instanceof Number delta
                            && delta.doubleValue() < 0
                            && delta.doubleValue() == Math.rint(delta.doubleValue()));
    return (fell || computed.wrapped())
            && signal.type().standardNumber() != OpcUaDataType.Float.getTypeId()
            && signal.type().standardNumber() != OpcUaDataType.Double.getTypeId()
        ? Optional.of(
            "The value fell. If this is a counter, Delta met a wrap or a reset and is no count: summarize_history with as counter and every_seconds gives the true increase.")
        : Optional.empty();
  }

  private static ValueRecord record(DataValue value, Signal signal) {
    return new ValueRecord(
        signal.json(value.value()),
        Ticks.text(Ticks.of(value)),
        Statuses.name(value.statusCode()),
        Statuses.limit(value.statusCode()),
        Optional.empty(),
        Optional.of(Flags.names(value.statusCode())).filter(flags -> !flags.isEmpty()));
  }
}
