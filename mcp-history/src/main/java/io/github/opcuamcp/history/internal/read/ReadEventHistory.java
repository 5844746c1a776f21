package io.github.opcuamcp.history.internal.read;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Events;
import io.github.opcuamcp.core.internal.platform.history.SignalRef;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.SnakeCase;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.history.internal.archive.Archives;
import io.github.opcuamcp.history.internal.archive.Histories;
import io.github.opcuamcp.history.internal.archive.Origin;
import io.github.opcuamcp.history.internal.reply.Completeness;
import io.github.opcuamcp.history.internal.reply.Counts;
import io.github.opcuamcp.history.internal.reply.GapRecord;
import jakarta.inject.Inject;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/** The tool {@code read_event_history}. */
public final class ReadEventHistory
    implements Tool<ReadEventHistory.Arguments, ReadEventHistory.Result> {
  @SnakeCase
  record Arguments(
      @Doc("The object whose events to read. The default is the whole server.")
          @Default("ns=0;i=2253")
          NodeAddress nodeId,
      @Doc("Inclusive; ISO 8601 with a zone. Default: an hour before end_time.")
          Optional<Instant> startTime,
      @Doc("Exclusive. Default: now.") Optional<Instant> endTime,
      @Doc("Most events to fetch, before severity_min applies; 0 means the cap of 5000.")
          @Default("0")
          long numValues,
      @Doc("Leaves out events below this severity (1 to 1000).") @Default("0") int severityMin,
      @Doc(Counts.SKIP_DOC) @Default("0") int skip,
      @Doc(Origin.DOC) @Default("auto") Origin source,
      @Doc(Archives.SESSION_DOC) Optional<String> sessionName) {
    Arguments {
      Counts.notNegative("num_values", (double) numValues, "100");
      Counts.notNegative("severity_min", severityMin, "500");
      Counts.notNegative("skip", skip, "0");
    }
  }

  record Result(
      List<EventRecord> result,
      Completeness completeness,
      String source,
      List<GapRecord> gaps,
      Optional<String> note) {}

  private final Histories histories;
  private final Clock clock;

  @Inject
  ReadEventHistory(Histories histories, Clock clock) {
    this.histories = histories;
    this.clock = clock;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "read_event_history",
            "Read past events and alarms",
            "Reads stored events and alarms over a time range, to learn what happened and in which order. For alarms that are active now, use ListAlarms. Merge completeness.continuation into the same call to get the rest.")
        .withTimeout(Archives.LONG_READ);
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    TimeRange range = TimeRange.of(arguments.startTime(), arguments.endTime(), clock);
    Events events =
        histories.events(
            new SignalRef(arguments.sessionName(), arguments.nodeId()), arguments.source(), call);
    ValueCodec values = events.values();
    Page<EventRecord> page =
        Page.read(
            events,
            new Page.Request(range, arguments.skip(), arguments.numValues()),
            new Page.Form<List<Variant>, EventRecord>(
                fields -> {
                  EventRecord event = EventRecord.of(fields, values);
                  return requireNonNullElse(event.severity(), 0) >= arguments.severityMin()
                      ? event
                      : null;
                },
                arguments.severityMin() > 0 ? 0 : EventRecord.LEAST_BYTES,
                () ->
                    "The range holds no events of this node. Try a wider one; get_server_status shows whether the server's clock differs.",
                "The range is read from start_time on. For the latest events first, swap start_time and end_time; for fewer, raise severity_min."),
            call);
    return new Result(
        page.records(), page.completeness(), Origin.of(events), page.gaps(), page.note());
  }
}
