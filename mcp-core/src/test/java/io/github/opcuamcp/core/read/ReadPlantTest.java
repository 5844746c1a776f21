package io.github.opcuamcp.core.read;

import static io.github.opcuamcp.demo.plant.DemoPlant.node;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadPlantTest {
  static DemoPlant plant;
  static ToolHarness tools;

  @BeforeAll
  static void start(@TempDir Path state) {
    plant = DemoPlant.start();
    tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new CorePack())
                .settings(
                    CoreSettings.builder().stateDir(state).server("plant", plant.url()).build()));
  }

  @AfterAll
  static void stop() {
    tools.close();
    assertThat(plant.sessionCount()).isZero();
    plant.close();
  }

  @Test
  void aValueComesWithItsUnitAndRange() {
    JsonNode reply = tools.ok("ReadValue", "nodeId", node("Line2.Oven.Setpoint"));
    assertThat(reply.get("value").asDouble()).isEqualTo(220);
    assertThat(reply.get("unit").asText()).isEqualTo("°C");
    assertThat(reply.get("range")).isEqualTo(json("{'low':0.0,'high':250.0}"));
  }

  @Test
  void aVendorStructureIsDecoded() {
    assertThat(tools.ok("ReadValue", "nodeId", node("Line2.Oven.Recipe")).get("value"))
        .isEqualTo(
            json(
                "{'Name':'Housing T6','Atmosphere':'Nitrogen','Steps':[{'Temperature':160.0,'Minutes':15},{'Temperature':220.0,'Minutes':45}],'BatchSize':48}"));
  }

  @Test
  void anEnumerationHasItsLabel() {
    JsonNode reply = tools.ok("ReadValue", "nodeId", node("Line1.State"));
    assertThat(reply.get("value").asInt()).isEqualTo(2);
    assertThat(reply.get("label").asText()).isEqualTo("Running");
  }

  @Test
  void aBadNodeFailsAloneButNotInABatch() {
    assertThat(
            tools
                .fails("service", "ReadValue", "nodeId", node("Nothing"))
                .get("statusCode")
                .asText())
        .isEqualTo("BadNodeIdUnknown");
    JsonNode results =
        tools
            .ok(
                "ReadValues",
                "nodeIds",
                List.of(node("Nothing"), "nsu=urn:nowhere;i=1", node("Bench.UInt64")))
            .get("results");
    assertThat(results.findValuesAsText("statusCode"))
        .containsExactly("BadNodeIdUnknown", "BadNodeIdUnknown", "Good");
    assertThat(results.at("/2/value").textValue()).isEqualTo("18446744073709551615");
  }

  @Test
  void partOfAnArrayCanBeRead() {
    assertThat(
            tools
                .ok("ReadValue", "nodeId", node("Bench.Profile"), "indexRange", "1:2")
                .get("value"))
        .isEqualTo(json("['NaN',-0.25]"));
  }

  @Test
  void aMethodShowsItsArguments() {
    JsonNode reply = tools.ok("ReadNode", "nodeId", node("Line1.Oven.StartBatch"));
    assertThat(reply.get("inputArguments").findValuesAsText("dataType"))
        .containsExactly("String", "UInt16");
    assertThat(reply.get("executable").asBoolean()).isTrue();
  }
}
