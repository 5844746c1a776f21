package io.github.opcuamcp.bench;

import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.structured.EUInformation;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;

/** Counts the requests that reads cost, on a server in memory. */
final class RequestBench {
  private static final int NODES = 1000;

  private RequestBench() {}

  static void run(Table table) {
    var server = new FakeServer();
    FakeAddressSpace nodes = server.nodes();
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < NODES; i++) {
      NodeId node = nodes.variable(NodeIds.ObjectsFolder, "Tag" + i, NodeIds.Int32, i % 2);
      nodes.property(
          node,
          "EnumStrings",
          new LocalizedText[] {LocalizedText.english("Off"), LocalizedText.english("On")});
      nodes.property(
          node,
          "EngineeringUnits",
          ExtensionObject.encode(
              DefaultEncodingContext.INSTANCE,
              new EUInformation("", 0, LocalizedText.english("bar"), LocalizedText.NULL_VALUE)));
      ids.add(NodeAddress.of(node).toString());
    }
    try (var tools =
        ToolHarness.of(ToolSet.builder().add(new CorePack()).lend(server.lend("plant")))) {
      Runnable one = () -> tools.ok("ReadValue", "nodeId", ids.get(0));
      Runnable all = () -> tools.ok("ReadValues", "nodeIds", ids);
      one.run();
      count(table, server, "Requests for a warm ReadValue", one, 1);
      all.run();
      count(
          table, server, "Requests for a warm ReadValues of 1,000, with labels and units", all, 1);

      server.on(
          ReadRequest.class,
          request -> {
            if (Requests.listOf(request.getNodesToRead()).size() > 1) {
              throw FakeServer.fault(StatusCodes.Bad_TooManyOperations);
            }
            return nodes.read(request);
          });
      all.run();
      server.on(ReadRequest.class, nodes::read);
      count(
          table,
          server,
          "Requests for the same, next after an overload that left one item a request",
          all,
          20);
    }
  }

  private static void count(
      Table table, FakeServer server, String work, Runnable call, int target) {
    server.forgetRequests();
    call.run();
    int requests = server.requests(UaRequestMessageType.class).size();
    table.row(work, String.valueOf(requests), "", "", "at most " + target, requests <= target);
  }
}
