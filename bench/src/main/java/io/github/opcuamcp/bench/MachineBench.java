package io.github.opcuamcp.bench;

import com.google.common.collect.Lists;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.session.Requests;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.LabServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.BrowseResult;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadValueId;
import org.eclipse.milo.opcua.stack.core.types.structured.ReferenceDescription;

/** Whole servers in one call: the lab gateway's tag list, and an index over a slow line. */
final class MachineBench {
  private static final int TAGS = 20_200;
  private static final int ROUND_TRIP_MILLIS = 50;
  private static final List<AttributeId> COLUMNS =
      List.of(
          AttributeId.Value,
          AttributeId.DataType,
          AttributeId.Description,
          AttributeId.UserAccessLevel);

  private MachineBench() {}

  static void run(Table table) throws Exception {
    tagList(table);
    index(table);
  }

  private static void tagList(Table table) throws Exception {
    Path folder = Processes.scratch().toRealPath();
    try (LabServer gateway = LabServer.nodeOpcua("factory/gateway.mjs");
        HostProcess host =
            Processes.host(
                    "-Xmx128m",
                    "--server",
                    "gateway=" + gateway.url(),
                    "--transfer-root",
                    folder.toString())
                .initialize()) {
      OpcUaClient milo = OpcUaClient.create(gateway.url()).connect();
      double[] millis =
          Timing.medians(
              2,
              5,
              () -> {
                requireAll(
                    host.ok("ReadTree", "nodeId", "i=85", "outputPath", "tags.csv")
                        .get("count")
                        .asInt());
                Files.delete(folder.resolve("tags.csv"));
              },
              () -> requireAll(browseAndRead(milo)));
      milo.disconnect();
      table.atMost(
          "ReadTree of 20,200 tags to CSV, 128 MB heap",
          millis[0],
          "bare Milo",
          millis[1],
          "ms",
          1.5);
    }
  }

  /** Browses every node, a level at a time, and reads the attributes of a tag list. */
  private static int browseAndRead(OpcUaClient milo) throws UaException {
    List<NodeId> variables = new ArrayList<>();
    List<NodeId> level = List.of(NodeIds.ObjectsFolder);
    while (!level.isEmpty()) {
      List<NodeId> next = new ArrayList<>();
      for (List<NodeId> part : Lists.partition(level, 1000)) {
        for (BrowseResult result :
            milo.browse(
                part.stream()
                    .map(node -> Requests.forward(node, NodeIds.HierarchicalReferences))
                    .toList())) {
          for (ReferenceDescription child : Requests.listOf(result.getReferences())) {
            NodeId node = child.getNodeId().toNodeId(milo.getNamespaceTable()).orElseThrow();
            if (node.getNamespaceIndex().intValue() != 0) {
              next.add(node);
              if (child.getNodeClass() == NodeClass.Variable) {
                variables.add(node);
              }
            }
          }
        }
      }
      level = next;
    }
    int results = 0;
    for (List<ReadValueId> part :
        Lists.partition(
            variables.stream()
                .flatMap(
                    node -> COLUMNS.stream().map(attribute -> Requests.attribute(node, attribute)))
                .toList(),
            5000)) {
      results += Requests.listOf(milo.read(0, TimestampsToReturn.Both, part).getResults()).size();
    }
    return results / COLUMNS.size();
  }

  private static void requireAll(int count) {
    if (count != TAGS) {
      throw new IllegalStateException("Read " + count + " of " + TAGS + " tags");
    }
  }

  /** A server in memory that holds back each answer, as a long line does. */
  private static void index(Table table) throws Exception {
    var server = new FakeServer();
    FakeAddressSpace nodes = server.nodes();
    nodes.set(
        NodeIds.Server_ServerCapabilities_OperationLimits_MaxNodesPerBrowse,
        AttributeId.Value,
        UInteger.valueOf(100));
    for (int device = 0; device < 200; device++) {
      NodeId parent = nodes.object(NodeIds.ObjectsFolder, "Device" + device);
      for (int tag = 0; tag < 99; tag++) {
        nodes.variable(parent, "Tag" + tag, NodeIds.Int32, tag);
      }
    }
    server
        .on(BrowseRequest.class, request -> late(nodes.browse(request)))
        .on(ReadRequest.class, request -> late(nodes.read(request)));
    try (ToolHarness tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new CorePack())
                .settings(CoreSettings.builder().stateDir(Processes.scratch()).build())
                .lend(server.lend("far")))) {
      double millis =
          Timing.medians(
              1,
              3,
              () -> {
                // A new session has no index.
                server.restart();
                if (!tools
                    .ok("FindNodes", "query", "device199 tag98")
                    .get("complete")
                    .asBoolean()) {
                  throw new IllegalStateException("The index is not whole");
                }
              })[0];
      table.row(
          "FindNodes over 20,000 nodes, 50 ms round trip, 100 nodes a Browse",
          Table.figure(millis) + " ms",
          "",
          "",
          "at most 4,000 ms",
          millis <= 4000);
    }
  }

  private static <T> T late(T answer) throws InterruptedException {
    Thread.sleep(ROUND_TRIP_MILLIS);
    return answer;
  }
}
