package io.github.opcuamcp.history.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Position;
import io.github.opcuamcp.core.internal.platform.history.Signal;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.PlantTime;
import io.github.opcuamcp.core.settings.CsvForm;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.transfer.Csv;
import io.github.opcuamcp.core.transfer.TransferRoot;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.history.internal.scan.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** Streams variables into CSV, one after another, until all are done or the deadline comes. */
final class Table implements TransferRoot.Content {
  private final List<Signal> signals;
  private final TimeRange range;
  private final Optional<Position> resume;
  private final CsvForm form;
  private final PlantTime plantTime;
  private final ToolCall call;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final long[] rows;
  private int heldRows;

  /** {@code resume} is where the first variable goes on; the others begin with the range. */
  Table(
      List<Signal> signals,
      TimeRange range,
      Optional<Position> resume,
      CsvForm form,
      PlantTime plantTime,
      ToolCall call) {
    this.form = form;
    this.plantTime = plantTime;
    this.signals = signals;
    this.range = range;
    this.resume = resume;
    this.call = call;
    rows = new long[signals.size()];
  }

  /** One for each variable that was begun. */
  List<Outcome> outcomes() {
    return outcomes;
  }

  long rows(int variable) {
    return rows[variable];
  }

  /** How many rows are from before the range. */
  int heldRows() {
    return heldRows;
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    // Asked first, since no request is possible once a scan has met the deadline.
    List<Optional<DataValue>> held =
        signals.stream().map(signal -> signal.samples().lastBefore(range.start())).toList();
    out.write(Csv.header(form, List.of("node", "timestamp", "value", "status")).getBytes(UTF_8));
    try {
      for (int i = 0; i < signals.size(); i++) {
        Optional<Position> resumed = i == 0 ? resume : Optional.empty();
        Position from = resumed.orElse(new Position(range.start(), 0));
        var sink = new Rows(i, out, resumed.isEmpty() ? held.get(i) : Optional.empty());
        Outcome outcome =
            signals.get(i).samples().stream(
                range.from(from.time()),
                from.skip(),
                sink,
                Progress.of(call, range, i, signals.size(), Duration.ZERO));
        sink.writeHeld();
        outcomes.add(i == 0 ? outcome.orTimeout() : outcome);
        if (outcome.end() == Outcome.End.DEADLINE) {
          return;
        }
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private final class Rows implements Sink<DataValue> {
    private final int variable;
    private final OutputStream out;
    private final String node;
    private final ValueCodec values;

    private Optional<DataValue> held;

    Rows(int variable, OutputStream out, Optional<DataValue> held) {
      this.held = held;
      this.variable = variable;
      this.out = out;
      node = signals.get(variable).address().toString();
      values = signals.get(variable).values();
    }

    /** The value that held at the start, under its own time, unless that is written already. */
    void writeHeld() {
      if (held.isPresent()) {
        write(held.get(), Ticks.of(held.get()));
        held = Optional.empty();
        heldRows++;
      }
    }

    @Override
    public void accept(DataValue sample, long time) {
      if (time == range.start()) {
        held = Optional.empty();
      }
      writeHeld();
      write(sample, time);
    }

    private void write(DataValue sample, long time) {
      try {
        out.write(
            Csv.row(
                    form,
                    Arrays.<@Nullable Object>asList(
                        node,
                        plantTime.local(Ticks.text(time)),
                        cell(sample.value()),
                        Statuses.name(sample.statusCode())
                            + Statuses.limit(sample.statusCode())
                                .map(side -> " Limit" + side)
                                .orElse("")))
                .getBytes(UTF_8));
        rows[variable]++;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public boolean acceptLate(DataValue sample, long time) {
      accept(sample, time);
      return true;
    }

    /** Numbers stay bare, so that a negative one is not defused as a text would be. */
    private @Nullable Object cell(Variant variant) {
      Object value = variant.value();
      if (value == null || value instanceof Number || value instanceof Boolean) {
        return value;
      }
      JsonNode json = values.plain(variant);
      return json.isNull() ? null : json.isTextual() ? json.textValue() : Json.write(json);
    }
  }
}
