package io.github.opcuamcp.core.internal.space.variable;

import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;

/**
 * Reads many variables, with their units and labels, for as long as the call's time lasts.
 *
 * <p>A gateway whose device is off takes a second or more for each of its tags, and a request gives
 * all its results or none. So variables that have not been seen to answer quickly go in growing
 * portions, each no larger than the time left allows.
 */
public final class Readings {
  private static final int FIRST_PORTION = 4;
  private static final int GROWTH = 8;
  private static final long SLOW_NANOS_AN_ITEM = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** A value and what explains it. Converting it needs no further request. */
  public record Reading(DataValue value, VariableInfo info) {}

  private final UaSession session;
  private final Variables variables;
  private final List<Reading> readings = new ArrayList<>();

  private Readings(UaSession session) {
    this.session = session;
    this.variables = new Variables(session);
  }

  /** The readings of the first nodes: of all, unless the time ran out, and of at least one. */
  public static List<Reading> inTime(UaSession session, List<NodeId> nodes) {
    var run = new Readings(session);
    try {
      run.readAll(nodes);
    } catch (ToolException e) {
      if (!e.is(ErrorKind.TIMEOUT)) {
        throw e;
      }
      run.variables.forget(nodes.subList(run.readings.size(), nodes.size()));
      if (run.readings.isEmpty()) {
        throw e.withHint(
            "A gateway answers slowly for a device that is off. Read fewer at once; for a slow server, the operator can set its timeout.");
      }
    }
    return run.readings;
  }

  private void readAll(List<NodeId> nodes) {
    Optional<List<VariableInfo>> remembered = variables.remembered(nodes);
    long size = remembered.isPresent() ? nodes.size() : FIRST_PORTION;
    while (readings.size() < nodes.size() && size > 0) {
      List<NodeId> portion =
          nodes.subList(readings.size(), (int) Math.min(nodes.size(), readings.size() + size));
      long took =
          read(portion, new ArrayList<>(remembered.orElseGet(() -> variables.describe(portion))));
      long each = Math.max(1, took / portion.size());
      if (took > SLOW_NANOS && each > SLOW_NANOS_AN_ITEM) {
        variables.forget(portion);
      }
      size = Math.min(GROWTH * size, session.patience().toNanos() * 3 / 4 / each);
    }
  }

  /** Returns the nanoseconds that the values took. */
  private long read(List<NodeId> nodes, List<VariableInfo> infos) {
    Labels.prefetch(session, infos);
    List<ReadValueId> items = new ArrayList<>(nodes.size());
    nodes.forEach(node -> items.add(Requests.value(node)));
    // Units and labels come along again as far as the last request has room.
    int room = Math.floorMod(-nodes.size(), session.readBatch());
    List<Integer> refreshed = new ArrayList<>();
    for (int i = 0; i < infos.size() && room > 0; i++) {
      Collection<NodeId> places = infos.get(i).places().values();
      if (!places.isEmpty() && places.size() <= room) {
        places.forEach(place -> items.add(Requests.value(place)));
        room -= places.size();
        refreshed.add(i);
      }
    }
    long start = System.nanoTime();
    List<DataValue> results = session.readInTime(items);
    long took = System.nanoTime() - start;
    int at = nodes.size();
    for (int i : results.size() == items.size() ? refreshed : List.<Integer>of()) {
      int end = at + infos.get(i).places().size();
      infos.set(i, variables.refresh(infos.get(i), results.subList(at, end)));
      at = end;
    }
    List<DataValue> values = results.subList(0, Math.min(nodes.size(), results.size()));
    session.values().prefetch(values.stream().map(DataValue::value).toList());
    for (int i = 0; i < values.size(); i++) {
      VariableInfo info = infos.get(i);
      boolean appeared =
          info.browsed().value() == StatusCodes.Bad_NodeIdUnknown
              && !values.get(i).statusCode().isBad();
      readings.add(
          new Reading(
              values.get(i),
              appeared
                  ? variables.read(variables.locateAfresh(List.of(info.node()))).get(0)
                  : info));
    }
    if (values.size() < nodes.size()) {
      throw new ToolException(ErrorKind.TIMEOUT, session.name() + " did not answer Read in time.");
    }
    return took;
  }
}
