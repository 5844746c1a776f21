package io.github.opcuamcp.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.Guice;
import com.google.inject.Injector;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.approval.Approver;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.RuleNames;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.ValueLimits;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules that name a node by its path, or by an id that a download gives to another. */
class RuleNodesTest {
  @TempDir Path state;

  final FakeServer server = new FakeServer();
  final NodeId oven = server.nodes().object(NodeIds.ObjectsFolder, "Oven");
  final NodeId setpoint = server.nodes().numbered(oven, 13, "Setpoint", NodeIds.Double, 180.0);
  final NodeId speed = server.nodes().numbered(oven, 20, "Speed", NodeIds.Double, 1.0);
  ServerSettings settings;
  Injector injector;

  private ToolHarness tools(Rule... rules) {
    settings = ServerSettings.of("plc", FakeServer.URL).withRules(List.of(rules), List.of());
    injector =
        Guice.createInjector(
            Fixtures.core(Fixtures.settings(state).server(settings).approval(ApprovalMode.OFF))
                .lend(server.lend("plc"))
                .module());
    return new ToolHarness(injector.getInstance(ToolSet.class), CallContext.of(Caller.LOCAL));
  }

  private static String refusal(ToolHarness tools, String node, double value) {
    return tools
        .fails("denied", "WriteValue", "nodeId", node, "value", value)
        .get("message")
        .asText();
  }

  private void download() {
    server.nodes().numbered(oven, 13, "Pressure", NodeIds.Double, 5.0);
    server.nodes().numbered(oven, 14, "Setpoint", NodeIds.Double, 180.0);
    server.restart();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Oven/Setpoint", "/Oven/Setpoint", "nsu=urn:fake;i=13", "nsu=urn:fake;i=013"})
  void aRuleBindsItsNodeUnderEverySpelling(String spelling) {
    try (ToolHarness tools =
        tools(Rule.of(spelling, ValueLimits.between(0, 200)), Rule.of("nsu=urn:fake;*"))) {
      for (String node : List.of("Oven/Setpoint", "ns=1;i=13", "nsu=urn:fake;i=13")) {
        assertThat(refusal(tools, node, 999)).contains("above the maximum");
        tools.ok("WriteValue", "nodeId", node, "value", 190);
      }
    }
  }

  @Test
  void aPathFollowsItsVariable() {
    try (ToolHarness tools = tools(Rule.of("Oven/Setpoint"))) {
      download();
      assertThat(refusal(tools, "ns=1;i=13", 6)).contains("is not one");
      assertThat(
              tools
                  .ok("WriteValue", "nodeId", "Oven/Setpoint", "value", 190)
                  .get("nodeId")
                  .asText())
          .isEqualTo("ns=1;i=14");
    }
  }

  @Test
  void anIdThatNamesAnotherVariablePermitsNothingUntilTheOperatorAccepts() throws IOException {
    Rule[] rules = {
      Rule.of("nsu=urn:fake;i=13", ValueLimits.between(0, 200)).at("plant.yaml line 7"),
      Rule.of("nsu=urn:fake;*"),
      Rule.of("Oven/Speed")
    };
    try (ToolHarness reader = tools(rules)) {
      reader.ok("ReadValue", "nodeId", "Oven/Speed");
    }
    download();
    try (ToolHarness tools = tools(rules)) {
      assertThat(refusal(tools, "ns=1;i=13", 6))
          .contains(
              "plant.yaml line 7",
              "named /Oven/Setpoint, and now names /Oven/Pressure",
              "rules accept plc");
      assertThat(refusal(tools, "Oven/Setpoint", 999)).contains("No wildcard rule");
      tools.ok("WriteValue", "nodeId", "Oven/Speed", "value", 2);
      assertThat(server.requests(WriteRequest.class)).hasSize(1);
      injector
          .getInstance(RuleNames.class)
          .accept(
              settings,
              injector
                  .getInstance(Sessions.class)
                  .borrow(Optional.empty(), RunningCall.of(Caller.LOCAL, Duration.ofMinutes(1))));
      tools.ok("WriteValue", "nodeId", "ns=1;i=13", "value", 6);
    }
    assertThat(Json.parse(Files.readString(state.resolve("rule-names.json"))))
        .isEqualTo(
            ToolHarness.json(
                "{'version':1,'servers':{'plc':{'nsu=urn:fake;i=13':'/Oven/Pressure'}}}"));
  }

  @ParameterizedTest
  @CsvSource({
    "Oven/Setpiont, leads to no node",
    "Oven/Twin, must lead to one node",
    "nsu=urn:fake;i=99, no such node",
    "nsu=urn:other;i=13, no such namespace"
  })
  void aRuleThatLeadsToNoOneNodeStopsTheWildcards(String target, String cause) {
    server.nodes().numbered(oven, 30, "Twin", NodeIds.Double, 0.0);
    server.nodes().numbered(oven, 31, "Twin", NodeIds.Double, 0.0);
    try (ToolHarness tools =
        tools(Rule.of(target, ValueLimits.between(0, 200)).at("line 3"), Rule.of("*"))) {
      assertThat(refusal(tools, "Oven/Setpoint", 999)).contains("line 3", cause);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"version\":2,\"servers\":{}}", "{\"version\":1,", ""})
  void namesThatCannotBeReadPermitNothingAndStay(String text) throws IOException {
    Path file = Files.writeString(state.resolve("rule-names.json"), text);
    try (ToolHarness tools = tools(Rule.of("nsu=urn:fake;i=13"))) {
      assertThat(refusal(tools, "ns=1;i=13", 1)).contains("rule-names.json");
    }
    assertThat(file).hasContent(text);
  }

  @Test
  void aNamesakeThatInheritsARemovedNodesIdIsNotPermitted() {
    try (ToolHarness tools = tools(Rule.of("nsu=urn:fake;i=13"))) {
      tools.ok("WriteValue", "nodeId", "ns=1;i=13", "value", 200);
      server.nodes().set(oven, AttributeId.BrowseName, new QualifiedName(1, "Freezer"));
      server.restart();
      assertThat(refusal(tools, "ns=1;i=13", 200))
          .contains("/Oven/Setpoint", "/Freezer/Setpoint", "rules accept");
    }
  }

  @Test
  void aYesForOneVariableDoesNotWriteTheOneThatTookItsId() {
    ToolSet.Builder builder =
        Fixtures.core(Fixtures.settings(state).allow(Permission.PLANT)).lend(server.lend("plc"));
    List<String> asked = new ArrayList<>();
    Approver person =
        request -> {
          asked.add(request.question());
          server.nodes().numbered(oven, 13, "Pressure", NodeIds.Double, 2.0);
          return asked.size() == 1;
        };
    try (ToolHarness tools =
        new ToolHarness(builder.build(), CallContext.of(Caller.LOCAL).withAsker(person))) {
      assertThat(
              tools
                  .call("WriteValue", ToolHarness.arguments("nodeId", "ns=1;i=13", "value", 210))
                  .error())
          .isTrue();
    }
    assertThat(asked.get(0)).contains("Setpoint");
    assertThat(server.requests(WriteRequest.class)).isEmpty();
  }
}
