package io.github.opcuamcp.bench;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.session.Requests;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;

/**
 * Warm reads through the launcher, against a bare Milo client that sends the same requests, and
 * Node.
 */
final class ReadBench {
  private static final String SETPOINT = "Line1.Oven.Setpoint";
  private static final String READ = Pipe.call("ReadValue", "nodeId", "ns=2;s=" + SETPOINT);
  private static final String EXPECTED = "\"value\":180";
  private static final int CALLERS = 16;
  private static final int CALLS = 2000;

  private ReadBench() {}

  static void run(Table table) throws Exception {
    try (var plant = Processes.Plant.start(1000);
        Pipe ours = Pipe.ours(plant.url());
        Pipe node = Pipe.baseline(plant.url())) {
      OpcUaClient milo = OpcUaClient.create(plant.url()).connect();
      var setpoint = new NodeId(2, SETPOINT);
      List<ReadValueId> items =
          List.of(
              Requests.value(setpoint),
              Requests.attribute(setpoint, AttributeId.DataType),
              Requests.value(new NodeId(2, SETPOINT + ".EngineeringUnits")),
              Requests.value(new NodeId(2, SETPOINT + ".EURange")));
      double[] single =
          Timing.medians(
              7000,
              3000,
              () -> ours.ask(READ, EXPECTED),
              () -> read(milo, items),
              () -> node.ask(READ, EXPECTED));
      table.atMost("Warm ReadValue", single[0], "bare Milo", single[1], "ms", 2);
      table.atMost("Warm ReadValue", single[0], "Node", single[2], "ms", 1);
      table.atMost(
          "Resident memory after 10,000 calls",
          ours.residentMegabytes(),
          "Node",
          node.residentMegabytes(),
          "MB",
          1);

      double[] overlapped =
          Timing.medians(3, Timing.ROUNDS, () -> overlap(ours), () -> overlap(node));
      table.atLeast(
          CALLERS + " overlapping callers",
          CALLS * 1000 / overlapped[0],
          "Node",
          CALLS * 1000 / overlapped[1],
          "calls/s",
          1.5);

      List<String> tags =
          IntStream.range(0, 1000)
              .mapToObj(i -> "ns=2;s=Tags.Group" + i / 100 + ".Tag" + i)
              .toList();
      String many = Pipe.call("ReadValues", "nodeIds", tags);
      List<ReadValueId> tagItems = tags.stream().map(NodeId::parse).map(Requests::value).toList();
      double[] batch =
          Timing.medians(
              300, 101, () -> ours.ask(many, "\"complete\":true"), () -> read(milo, tagItems));
      table.atMost("ReadValues of 1,000 nodes", batch[0], "bare Milo", batch[1], "ms", 1.5);
      milo.disconnect();
    }
  }

  private static void read(OpcUaClient milo, List<ReadValueId> items) throws UaException {
    if (!requireNonNull(milo.read(0, TimestampsToReturn.Both, items).getResults())[items.size() - 1]
        .statusCode()
        .isGood()) {
      throw new IllegalStateException("The bare read failed");
    }
  }

  /** Keeps the same number of calls in flight. */
  private static void overlap(Pipe pipe) throws IOException {
    for (int i = 0; i < CALLS + CALLERS; i++) {
      if (i >= CALLERS) {
        pipe.receive(EXPECTED);
      }
      if (i < CALLS) {
        pipe.send("tools/call", READ);
      }
    }
  }
}
