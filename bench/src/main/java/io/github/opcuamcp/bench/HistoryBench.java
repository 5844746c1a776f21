package io.github.opcuamcp.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.demo.history.PlantHistory;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryData;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadValueId;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRawModifiedDetails;
import static java.util.Objects.requireNonNull;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import java.time.Duration;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
/** A summary against a bare Milo loop over the same pages, and ten times the samples in a small heap. */
final class HistoryBench {
  private static final int SAMPLES = 200_000;
  private static final int PAGE = 10_000;

  private HistoryBench() {}

  static void run(Table table) throws Exception {
    Instant start = Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(6));
    try (var plant = Processes.Plant.start(0)) {
      try (HostProcess ours = Processes.host("", "--server", "plant=" + plant.url()).initialize()) {
        OpcUaClient milo = OpcUaClient.create(plant.url()).connect();
        double[] millis = Timing.medians(15, 21, () -> summarize(ours, start, SAMPLES), () -> page(milo, start));
        table.atMost("summarize_history of 200,000 samples", millis[0], "bare Milo", millis[1], "ms", 1.25);
        milo.disconnect();
      }
      try (HostProcess small = Processes.host("-Xmx64m", "--server", "plant=" + plant.url()).initialize()) {
        double[] millis = Timing.medians(2, Timing.ROUNDS, () -> summarize(small, start, 10 * SAMPLES), () -> summarize(small, start, SAMPLES));
        table.atMost("summarize_history of 2,000,000 samples in a 64 MB heap", millis[0], "200,000 samples", millis[1], "ms", 11);
      }
    }
  }

  private static Instant end(Instant start, int samples) {
    return start.plus(PlantHistory.FAST_PERIOD.multipliedBy(samples));
  }

  private static void summarize(HostProcess host, Instant start, int samples) {
    JsonNode summary = host.ok("summarize_history", "node_id", DemoPlant.node(PlantHistory.FAST_SIGNAL), "start_time", start.toString(), "end_time", end(start, samples).toString(), "high", 3);
    expect(samples, summary.get("good_count").asInt());
  }

  private static void page(OpcUaClient milo, Instant start) throws UaException {
    var details = new ReadRawModifiedDetails(false, new DateTime(start), new DateTime(end(start, SAMPLES)), uint(PAGE), false);
    var node = new NodeId(requireNonNull(milo.getNamespaceTable().getIndex(DemoPlant.NAMESPACE)), PlantHistory.FAST_SIGNAL);
    ByteString point = ByteString.NULL_VALUE;
    int count = 0;
    do {
      HistoryReadResult result = requireNonNull(milo.historyRead(details, TimestampsToReturn.Source, false, List.of(new HistoryReadValueId(node, null, QualifiedName.NULL_VALUE, point))).getResults())[0];
      count += Requests.listOf(((HistoryData) result.getHistoryData().decode(milo.getStaticEncodingContext())).getDataValues()).size();
      point = result.getContinuationPoint();
    } while (!point.isNullOrEmpty());
    expect(SAMPLES, count);
  }

  private static void expect(int samples, int read) {
    if (read != samples) {
      throw new IllegalStateException("Read " + read + " of " + samples + " samples");
    }
  }
}
