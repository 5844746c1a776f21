package io.github.opcuamcp.history.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.transfer.Csv;
import io.github.opcuamcp.core.transfer.TransferRoot;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.core.value.ValueCodec;
import io.github.opcuamcp.history.internal.archive.Signal;
import io.github.opcuamcp.history.internal.scan.Outcome;
import io.github.opcuamcp.history.internal.scan.Position;
import io.github.opcuamcp.history.internal.scan.Progress;
import io.github.opcuamcp.history.internal.scan.Scan;
import io.github.opcuamcp.history.internal.scan.Sink;
import io.github.opcuamcp.history.internal.scan.Ticks;
import io.github.opcuamcp.history.internal.scan.TimeRange;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.jspecify.annotations.Nullable;

/** Streams variables into CSV, one after another, until all are done or the deadline comes. */
final class Table implements TransferRoot.Content {
  private final List<Signal> signals;
  private final TimeRange range;
  private final Position resume;
  private final ToolCall call;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final long[] rows;

  /** {@code resume} is where the first variable begins; the others begin with the range. */
  Table(List<Signal> signals, TimeRange range, Position resume, ToolCall call) {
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

  @Override
  public void writeTo(OutputStream out) throws IOException {
    out.write(Csv.row("node", "timestamp", "value", "status").getBytes(UTF_8));
    try {
      for (int i = 0; i < signals.size(); i++) {
        Position from = i == 0 ? resume : new Position(range.start(), 0);
        Outcome outcome =
            new Scan<>(
                    signals.get(i).samples(),
                    range.from(from.time()),
                    from.skip(),
                    Scan.STREAMING,
                    new Rows(i, out))
                .watchedBy(Progress.of(call, range, i, signals.size(), Duration.ZERO))
                .run();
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

    Rows(int variable, OutputStream out) {
      this.variable = variable;
      this.out = out;
      node = signals.get(variable).address().toString();
      values = signals.get(variable).session().values();
    }

    @Override
    public void accept(DataValue sample, long time) {
      try {
        out.write(
            Csv.row(
                    node,
                    Ticks.text(time),
                    cell(sample.value()),
                    Statuses.name(sample.statusCode()))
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
