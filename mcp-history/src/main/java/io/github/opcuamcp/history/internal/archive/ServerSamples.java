package io.github.opcuamcp.history.internal.archive;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.internal.platform.history.Outcome;
import io.github.opcuamcp.core.internal.platform.history.Samples;
import io.github.opcuamcp.core.internal.platform.history.Sink;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.internal.platform.history.TimeRange;
import io.github.opcuamcp.core.internal.platform.history.Watch;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.history.internal.scan.Cursor;
import io.github.opcuamcp.history.internal.scan.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryData;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadDetails;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRawModifiedDetails;

/** A variable's raw history. */
public record ServerSamples(ServerSignal signal) implements Source<DataValue>, Samples {
  /** How far to look beyond a range for a usable sample. */
  private static final int MAX_NEIGHBOURS = 5000;

  private static final int NEIGHBOUR_PAGE = 16;

  @Override
  public UaSession session() {
    return signal.session();
  }

  @Override
  public NodeId node() {
    return signal.node();
  }

  @Override
  public HistoryReadDetails details(TimeRange range, int count) {
    return new ReadRawModifiedDetails(
        false, Ticks.onWire(range.start()), Ticks.onWire(range.end()), uint(count), false);
  }

  @Override
  public Optional<List<DataValue>> entries(ExtensionObject data) {
    return PackedSamples.of(data)
        .<List<DataValue>>map(page -> page)
        .or(
            () ->
                session()
                    .values()
                    .standardStructure(data, HistoryData.class)
                    .map(
                        page ->
                            Requests.listOf(page.getDataValues()).stream()
                                .filter(sample -> !isPlaceholder(sample.statusCode().value()))
                                .toList()));
  }

  /** True for the status of a row that stands for a missing bound, and is no sample. */
  static boolean isPlaceholder(long status) {
    return (status & 0xFFFF_0000L) == StatusCodes.Bad_BoundNotFound;
  }

  @Override
  public long time(List<DataValue> page, int index) {
    return page instanceof PackedSamples packed ? packed.time(index) : time(page.get(index));
  }

  @Override
  public long time(DataValue sample) {
    return Ticks.of(sample);
  }

  @Override
  public ToolException failure(StatusCode status) {
    return signal.failure(status);
  }

  /**
   * What to tell when a range held no sample. It names the last one before, so that the next call
   * need not guess.
   */
  @Override
  public String emptyNote(TimeRange range) {
    try {
      return lastBefore(Math.min(range.start(), range.end()))
          .map(
              sample ->
                  "The range holds no samples. The last one before it is from "
                      + Ticks.text(time(sample))
                      + "; a variable that is logged on change has kept that value.")
          .orElseGet(signal::emptyNote);
    } catch (ToolException e) {
      if (e.is(ErrorKind.TIMEOUT)) {
        return signal.emptyNote();
      }
      throw e;
    }
  }

  @Override
  public List<DataValue> before(long time, Predicate<DataValue> wanted, int count) {
    List<DataValue> found = neighbours(backFrom(time), time, wanted, count);
    return found.isEmpty() ? bound(time) : found;
  }

  /** All the time before one, backward. */
  static TimeRange backFrom(long time) {
    // Archives that count from 1970 may reject an earlier time.
    long unixEpoch = Ticks.of(Instant.EPOCH) + Ticks.PER_DAY;
    return new TimeRange(time, time > unixEpoch ? unixEpoch : 0);
  }

  @Override
  public List<DataValue> after(long time, long now, Predicate<DataValue> wanted) {
    return time > now + Ticks.PER_DAY
        ? List.of()
        : neighbours(new TimeRange(time, now + 2 * Ticks.PER_DAY), Ticks.NONE, wanted, 1);
  }

  private List<DataValue> neighbours(
      TimeRange range, long except, Predicate<DataValue> wanted, int count) {
    List<DataValue> found = new ArrayList<>();
    var sink =
        new Sink<DataValue>() {
          private int missing = count;

          @Override
          public void accept(DataValue sample, long time) {
            if (time != except && missing > 0) {
              found.add(sample);
              missing -= wanted.test(sample) ? 1 : 0;
            }
          }

          @Override
          public boolean isSatisfied(boolean ordered) {
            return missing == 0 || !ordered || found.size() >= MAX_NEIGHBOURS;
          }
        };
    return unlessRefused(
        () -> {
          Outcome outcome = scan(range, 0, NEIGHBOUR_PAGE, sink, Watch.NONE);
          if (outcome.end() == Outcome.End.DEADLINE) {
            throw Outcome.timeout();
          }
          // A server that ignores the direction starts with its oldest sample, not the nearest.
          return outcome.ordered() || range.direction() > 0 ? found : List.of();
        });
  }

  /** For servers that cannot read backward: the bounding value of OPC 10000-11, 4.4. */
  private List<DataValue> bound(long time) {
    var details =
        new ReadRawModifiedDetails(
            false, Ticks.onWire(time), Ticks.onWire(time + Ticks.PER_MILLI), uint(2), true);
    return unlessRefused(
        () -> {
          try (var cursor = new Cursor<>(this, details)) {
            return cursor.next().stream()
                .filter(sample -> time(sample) != Ticks.NONE && time(sample) < time)
                .limit(1)
                .toList();
          }
        });
  }

  /** If the node has no history at all, the read of the range itself says so. */
  private static List<DataValue> unlessRefused(Supplier<List<DataValue>> read) {
    try {
      return read.get();
    } catch (ToolException e) {
      if (e.is(ErrorKind.SERVICE)) {
        return List.of();
      }
      throw e;
    }
  }
}
