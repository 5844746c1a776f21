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
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DescribeMachinesTest {
  static final String BASE = "http://opcfoundation.org/UA/";
  static final int DI = 2;
  static final int PACKML = 3;
  static final int ROBOTICS = 4;
  @TempDir Path state;
  final FakeServer server =
      new FakeServer()
          .namespaces(FakeServer.NAMESPACE, BASE + "DI/", BASE + "PackML/", BASE + "Robotics/");
  final FakeAddressSpace nodes = server.nodes();

  private NodeId named(NodeId node, int namespace, String name) {
    return nodes.set(node, AttributeId.BrowseName, new QualifiedName(namespace, name));
  }

  private NodeId object(NodeId parent, int namespace, String name) {
    return named(nodes.object(parent, name), namespace, name);
  }

  private NodeId value(NodeId parent, int namespace, String name, Object value) {
    return named(nodes.property(parent, name, value), namespace, name);
  }

  private NodeId machine(String name, NodeId supertype) {
    NodeId machine = nodes.object(NodeIds.ObjectsFolder, name);
    nodes.reference(
        machine,
        NodeIds.HasTypeDefinition,
        nodes.child(supertype, NodeIds.HasSubtype, NodeClass.ObjectType, name + "Type"));
    return machine;
  }

  private NodeId inState(NodeId stateMachine, String property, Object value) {
    nodes.property(
        nodes.property(stateMachine, "CurrentState", new LocalizedText("de", "Irgendein Text")),
        property,
        value);
    return stateMachine;
  }

  private JsonNode described() {
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      JsonNode machines = tools.ok("DescribeMachines").get("machines");
      assertThat(machines).hasSize(1);
      return machines.get(0);
    }
  }

  @Test
  void packMlGivesItsInnermostActiveState() {
    NodeId packer = machine("Packer", new NodeId(PACKML, 6));
    NodeId base = inState(object(packer, PACKML, "BaseStateMachine"), "Id", new NodeId(PACKML, 71));
    NodeId middle = inState(object(base, PACKML, "MachineState"), "Id", new NodeId(PACKML, 75));
    inState(object(middle, PACKML, "ExecuteState"), "Number", UInteger.valueOf(11));
    value(object(packer, PACKML, "Status"), PACKML, "UnitModeCurrent", 1);
    JsonNode held = described();
    assertThat(Stream.of("/models/0", "/state", "/mode").map(at -> held.at(at).asText()))
        .containsExactly("PackML", "Held", "Produce");
    assertThat(held.get("alarms").isNull()).isTrue();
    nodes.set(
        new NodeId(1, base.getIdentifier() + ".CurrentState.Id"),
        AttributeId.Value,
        new NodeId(PACKML, 62));
    assertThat(described().get("state").asText()).isEqualTo("Aborted");
    nodes.set(
        new NodeId(1, base.getIdentifier() + ".CurrentState"),
        AttributeId.Value,
        new DataValue(StatusCodes.Bad_NotConnected));
    assertThat(described().get("state").asText()).isEqualTo("unknown");
  }

  @Test
  void aRobotGivesItsModeProgramAndParts() {
    NodeId robot = machine("Robot", new NodeId(ROBOTICS, 1002));
    value(
        object(nodes.object(object(robot, ROBOTICS, "SafetyStates"), "Cell"), DI, "ParameterSet"),
        ROBOTICS,
        "OperationalMode",
        3);
    NodeId controller = nodes.object(object(robot, ROBOTICS, "Controllers"), "Main");
    value(controller, DI, "SerialNumber", "R-1");
    value(
        object(
            nodes.object(object(controller, ROBOTICS, "TaskControls"), "Task"), DI, "ParameterSet"),
        ROBOTICS,
        "TaskProgramName",
        "Weld");
    JsonNode reply = described();
    assertThat(
            Stream.of(
                    "/mode",
                    "/job/tasks/0/program",
                    "/details/controllers/0/serialNumber",
                    "/state")
                .map(at -> reply.at(at).asText()))
        .containsExactly("AUTOMATIC", "Weld", "R-1", "unknown");
  }

  @Test
  void anUnknownModelGivesItsTypeNameplateAndStateMachines() {
    NodeId pump = machine("Pump", NodeIds.BaseObjectType);
    value(object(pump, DI, "Identification"), DI, "SerialNumber", "P-1");
    inState(
        nodes.object(nodes.object(pump, "Drive"), "Power"),
        "Id",
        nodes.node(new NodeId(1, 9), NodeClass.Object, new QualifiedName(1, "Ramping")));
    JsonNode reply = described();
    assertThat(reply.get("type").asText()).isEqualTo("PumpType");
    assertThat(reply.get("identification")).isEqualTo(ToolHarness.json("{'serialNumber':'P-1'}"));
    assertThat(reply.get("stateMachines")).isEqualTo(ToolHarness.json("{'Drive/Power':'Ramping'}"));
  }

  @Test
  void aLifetimeThatCountsDownGivesItsUsedShare() {
    server.namespaces(FakeServer.NAMESPACE, BASE + "DI/", BASE + "Machinery/");
    NodeId counter =
        nodes.variable(
            object(machine("Saw", new NodeId(DI, 15063)), 3, "LifetimeCounters"),
            "Blade",
            NodeIds.Double,
            50.0);
    value(counter, DI, "StartValue", 200.0);
    value(counter, DI, "LimitValue", 0.0);
    assertThat(described().at("/counters/lifetime/0/usedPercent").asDouble()).isEqualTo(75);
  }
}
