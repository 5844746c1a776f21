package io.github.opcuamcp.bench;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.session.Requests;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;

/** Warm reads through the launcher, against a bare Milo client that sends the same requests. */
final class ReadBench {
  private static final String SETPOINT = "Line1.Oven.Setpoint";
  private static final String READ = Pipe.call("ReadValue", "nodeId", "ns=2;s=" + SETPOINT);
  private static final String EXPECTED = "\"value\":180";

  private ReadBench() {}

  static void run(Table table) throws Exception {
    try (var plant = Processes.Plant.start(1000);
        Pipe ours = Pipe.ours(plant.url())) {
      OpcUaClient milo = OpcUaClient.create(plant.url()).connect();
      var setpoint = new NodeId(2, SETPOINT);
      List<ReadValueId> items =
          List.of(
              Requests.value(setpoint),
              Requests.attribute(setpoint, AttributeId.DataType),
              Requests.value(new NodeId(2, SETPOINT + ".EngineeringUnits")),
              Requests.value(new NodeId(2, SETPOINT + ".EURange")));
      double[] single =
          Timing.medians(7000, 3000, () -> ours.ask(READ, EXPECTED), () -> read(milo, items));
      table.atMost("Warm ReadValue", single[0], "bare Milo", single[1], "ms", 2);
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
}
