package io.github.opcuamcp.core.internal.tools.machine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HealthCountersAndModesTest {
  static final String BASE = "http://opcfoundation.org/UA/";
  static final int DI = 2;
  static final int MACHINERY = 3;
  static final int MACHINE_TOOL = 4;
  static final int PACKML = 5;
  @TempDir Path state;
  final FakeServer server =
      new FakeServer()
          .namespaces(
              FakeServer.NAMESPACE,
              BASE + "DI/",
              BASE + "Machinery/",
              BASE + "MachineTool/",
              BASE + "PackML/");
  final FakeAddressSpace nodes = server.nodes();

  private NodeId object(NodeId parent, int namespace, String name) {
    return nodes.set(
        nodes.object(parent, name), AttributeId.BrowseName, new QualifiedName(namespace, name));
  }

  private NodeId value(NodeId parent, int namespace, String name, NodeId type, Object value) {
    return nodes.set(
        nodes.variable(parent, name, type, value),
        AttributeId.BrowseName,
        new QualifiedName(namespace, name));
  }

  private NodeId machine(NodeId supertype) {
    NodeId machine = nodes.object(NodeIds.ObjectsFolder, "Machine");
    nodes.reference(
        machine,
        NodeIds.HasTypeDefinition,
        nodes.child(supertype, NodeIds.HasSubtype, NodeClass.ObjectType, "VendorType"));
    return machine;
  }

  private JsonNode described() {
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      return tools.ok("DescribeMachines").at("/machines/0");
    }
  }

  @Test
  void machineryGivesItsHealth() {
    value(
        object(
            object(machine(new NodeId(DI, 15063)), MACHINERY, "Monitoring"), MACHINERY, "Health"),
        DI,
        "DeviceHealth",
        NodeIds.Int32,
        4);
    assertThat(described().at("/details/health").asText()).isEqualTo("MAINTENANCE_REQUIRED");
  }

  @Test
  void aMachineToolGivesItsOperationCounters() {
    NodeId counters =
        object(
            object(machine(new NodeId(MACHINE_TOOL, 13)), MACHINERY, "MachineryBuildingBlocks"),
            DI,
            "OperationCounters");
    value(counters, DI, "PowerOnDuration", NodeIds.Double, 7200.0);
    value(counters, MACHINE_TOOL, "PartsProducedInLifetime", NodeIds.Int32, 12);
    JsonNode given = described().get("counters");
    assertThat(given.path("powerOnMilliseconds").asInt()).isEqualTo(7200);
    assertThat(given.path("partsProducedInLifetime").asInt()).isEqualTo(12);
  }

  @Test
  void aVendorsPackMlModeIsGivenByName() {
    NodeId type = nodes.subtype(NodeIds.Enumeration, "VendorMode");
    nodes.property(
        type,
        "EnumStrings",
        Stream.of("Invalid", "Produce", "Maintenance", "Manual", "CleanInPlace")
            .map(LocalizedText::english)
            .toArray(LocalizedText[]::new));
    value(
        object(machine(new NodeId(PACKML, 6)), PACKML, "Status"),
        PACKML,
        "UnitModeCurrent",
        type,
        4);
    assertThat(described().get("mode").asText()).isEqualTo("CleanInPlace");
  }
}
