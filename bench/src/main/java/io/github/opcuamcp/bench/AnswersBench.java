package io.github.opcuamcp.bench;

import static java.util.Objects.requireNonNull;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.demo.internal.hall.BusyHall;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryData;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadValueId;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRawModifiedDetails;

/**
 * find_changes against a bare Milo read of the same samples, and how it and summarize_events grow,
 * in a heap of 128 MB.
 */
final class AnswersBench {
  private static final int SAMPLES = 10_000;
  private static final int EVENTS = 1_000_000;

  /** More nodes of this many samples would pass Milo's largest message. */
  private static final int NODES_PER_REQUEST = 10;

  private AnswersBench() {}

  static void run(Table table) throws Exception {
    try (var plant = Processes.Plant.start(BusyHall.MAIN_CLASS);
        HostProcess ours =
            Processes.host("-Xmx128m", "--server", "plant=" + plant.url()).initialize()) {
      OpcUaClient milo = OpcUaClient.create(plant.url()).connect();
      double[] changes =
          Timing.medians(
              1,
              5,
              () -> findChanges(ours, SAMPLES),
              () -> read(milo),
              () -> findChanges(ours, SAMPLES / 2));
      double[] search =
          Timing.medians(
              1,
              3,
              () ->
                  ours.ok(
                      "correlate_history",
                      "below",
                      DemoPlant.node(BusyHall.HALL),
                      "b",
                      Map.of("node_id", DemoPlant.node(BusyHall.HALL + ".Signal0")),
                      "start_time",
                      at(0),
                      "end_time",
                      at(SAMPLES)),
              () -> read(milo));
      table.atMost(
          "A search for drivers among 500 signals of 10,000 samples",
          search[0],
          "bare Milo",
          search[1],
          "ms",
          2);
      milo.disconnect();
      table.atMost(
          "find_changes of 500 signals of 10,000 samples in a 128 MB heap",
          changes[0],
          "bare Milo",
          changes[1],
          "ms",
          1.3);
      table.atMost(
          "find_changes of 500 signals of 10,000 samples",
          changes[0],
          "5,000 samples",
          changes[2],
          "ms",
          2.2);
      double[] events =
          Timing.medians(1, 3, () -> summarize(ours, EVENTS), () -> summarize(ours, EVENTS / 10));
      table.atMost(
          "summarize_events of 1,000,000 events in a 128 MB heap",
          events[0],
          "100,000 events",
          events[1],
          "ms",
          11);
    }
  }

  private static String at(int seconds) {
    return BusyHall.START.plusSeconds(seconds).toString();
  }

  private static void findChanges(HostProcess host, int samples) {
    JsonNode reply =
        host.ok(
            "find_changes",
            "below",
            DemoPlant.node(BusyHall.HALL),
            "baseline_start",
            at(SAMPLES - samples),
            "start_time",
            at(SAMPLES - samples / 4),
            "end_time",
            at(SAMPLES));
    expect(BusyHall.SIGNALS, reply.get("examined").asInt());
    expect(1, reply.get("change_count").asInt());
  }

  private static void summarize(HostProcess host, int events) {
    expect(
        events / 2,
        host.ok(
                "summarize_events",
                "node_id",
                DemoPlant.node(BusyHall.HALL),
                "start_time",
                at(0),
                "end_time",
                at(events))
            .get("activations")
            .asInt());
  }

  private static void read(OpcUaClient milo) throws UaException {
    var details =
        new ReadRawModifiedDetails(
            false,
            new DateTime(BusyHall.START),
            new DateTime(BusyHall.START.plusSeconds(SAMPLES)),
            uint(SAMPLES),
            false);
    List<HistoryReadValueId> nodes =
        IntStream.range(0, BusyHall.SIGNALS)
            .mapToObj(
                i ->
                    new HistoryReadValueId(
                        new NodeId(
                            requireNonNull(milo.getNamespaceTable().getIndex(DemoPlant.NAMESPACE)),
                            BusyHall.HALL + ".Signal" + i),
                        null,
                        QualifiedName.NULL_VALUE,
                        ByteString.NULL_VALUE))
            .toList();
    int count = 0;
    for (List<HistoryReadValueId> batch : Lists.partition(nodes, NODES_PER_REQUEST)) {
      for (HistoryReadResult result :
          Requests.listOf(
              milo.historyRead(details, TimestampsToReturn.Source, false, batch).getResults())) {
        count +=
            Requests.listOf(
                    ((HistoryData) result.getHistoryData().decode(milo.getStaticEncodingContext()))
                        .getDataValues())
                .size();
      }
    }
    expect(BusyHall.SIGNALS * SAMPLES, count);
  }

  private static void expect(int expected, int found) {
    if (found != expected) {
      throw new IllegalStateException("Found " + found + " where there are " + expected);
    }
  }
}
