package io.github.opcuamcp.bench;

import static java.util.Objects.requireNonNull;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.demo.history.PlantHistory;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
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
 * A raw read and a summary, against a bare Milo loop that pages and decodes the same range, and ten
 * times the samples in a small heap.
 */
final class HistoryBench {
  private static final int RAW = 5000;
  private static final int SAMPLES = 200_000;
  private static final int PAGE = 10_000;

  private final Instant start =
      Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(6));
  private final Table table;
  private final String url;
  private final OpcUaClient milo;
  private final NodeId signal;

  private HistoryBench(Table table, String url, OpcUaClient milo) {
    this.table = table;
    this.url = url;
    this.milo = milo;
    signal =
        new NodeId(
            requireNonNull(milo.getNamespaceTable().getIndex(DemoPlant.NAMESPACE)),
            PlantHistory.FAST_SIGNAL);
  }

  static void run(Table table) throws Exception {
    try (var plant = Processes.Plant.start(0)) {
      OpcUaClient milo = OpcUaClient.create(plant.url()).connect();
      var bench = new HistoryBench(table, plant.url(), milo);
      bench.rawRead();
      bench.summary();
      bench.smallHeap();
      milo.disconnect();
    }
  }

  private void rawRead() throws Exception {
    String call =
        Pipe.call(
            "read_opcua_history",
            "node_id",
            signal.toParseableString(),
            "start_time",
            start.toString(),
            "end_time",
            after(RAW).toString());
    // The last sample's time, without the fraction and zone that the two servers write differently.
    String last = after(RAW - 1).toString().replace("Z", "");
    try (Pipe ours = Pipe.ours(url);
        Pipe node = Pipe.baseline(url)) {
      ours.ask(call, "\"returned\":" + RAW);
      double[] millis =
          Timing.medians(
              150, 101, () -> ours.ask(call, last), () -> page(RAW), () -> node.ask(call, last));
      table.atMost("Raw history read of 5,000", millis[0], "bare Milo", millis[1], "ms", 1.5);
      table.atMost("Raw history read of 5,000", millis[0], "Node", millis[2], "ms", 1);
    }
  }

  private void summary() throws Exception {
    try (HostProcess ours = Processes.host("", "--server", "plant=" + url).initialize()) {
      double[] millis = Timing.medians(15, 21, () -> summarize(ours, SAMPLES), () -> page(SAMPLES));
      table.atMost(
          "summarize_history of 200,000 samples", millis[0], "bare Milo", millis[1], "ms", 1.25);
    }
  }

  private void smallHeap() throws Exception {
    try (HostProcess ours = Processes.host("-Xmx64m", "--server", "plant=" + url).initialize()) {
      double[] millis =
          Timing.medians(
              2,
              Timing.ROUNDS,
              () -> summarize(ours, 10 * SAMPLES),
              () -> summarize(ours, SAMPLES));
      table.atMost(
          "summarize_history of 2,000,000 samples in a 64 MB heap",
          millis[0],
          "200,000 samples",
          millis[1],
          "ms",
          11);
    }
  }

  private Instant after(int samples) {
    return start.plus(PlantHistory.FAST_PERIOD.multipliedBy(samples));
  }

  private void summarize(HostProcess host, int samples) {
    JsonNode summary =
        host.ok(
            "summarize_history",
            "node_id",
            signal.toParseableString(),
            "start_time",
            start.toString(),
            "end_time",
            after(samples).toString(),
            "high",
            3);
    expect(samples, summary.get("good_count").asInt());
  }

  private void page(int samples) throws UaException {
    var details =
        new ReadRawModifiedDetails(
            false, new DateTime(start), new DateTime(after(samples)), uint(PAGE), false);
    ByteString point = ByteString.NULL_VALUE;
    int count = 0;
    do {
      HistoryReadResult result =
          requireNonNull(
              milo.historyRead(
                      details,
                      TimestampsToReturn.Source,
                      false,
                      List.of(
                          new HistoryReadValueId(signal, null, QualifiedName.NULL_VALUE, point)))
                  .getResults())[0];
      count +=
          Requests.listOf(
                  ((HistoryData) result.getHistoryData().decode(milo.getStaticEncodingContext()))
                      .getDataValues())
              .size();
      point = result.getContinuationPoint();
    } while (!point.isNullOrEmpty());
    expect(samples, count);
  }

  private static void expect(int samples, int read) {
    if (read != samples) {
      throw new IllegalStateException("Read " + read + " of " + samples + " samples");
    }
  }
}
