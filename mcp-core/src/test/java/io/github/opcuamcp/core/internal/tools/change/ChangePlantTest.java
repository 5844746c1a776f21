package io.github.opcuamcp.core.internal.tools.change;

import static io.github.opcuamcp.demo.plant.DemoPlant.node;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.UaStructuredType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangePlantTest {
  static DemoPlant plant;
  static ToolHarness tools;

  @BeforeAll
  static void start(@TempDir Path state) {
    plant = DemoPlant.start();
    tools = ToolHarness.of(Fixtures.core(Fixtures.writing(state).server("plant", plant.url())));
  }

  @AfterAll
  static void stop() {
    tools.close();
    plant.close();
  }

  @Test
  void everyWritableTypeSurvivesReadWriteRead() {
    List<String> paths =
        new ArrayList<>(
            tools
                .ok("BrowseAll", "nodeId", node("Bench"), "maxDepth", 1)
                .findValuesAsText("displayName")
                .stream()
                .filter(name -> !name.equals("Command"))
                .map(name -> "Bench." + name)
                .toList());
    paths.add("Line1.Oven.Recipe");
    assertThat(paths).hasSizeGreaterThan(28);
    for (String path : paths) {
      Variant held = onTheWire(path);
      JsonNode before = tools.ok("ReadValue", "nodeId", node(path));
      String text = Json.write(before.get("value"));
      assertThat(
              tools
                  .ok(
                      "WriteValue",
                      "nodeId",
                      node(path),
                      "value",
                      text,
                      "expectedValue",
                      text,
                      "dataType",
                      before.get("valueType"))
                  .get("readBack"))
          .as(path)
          .isEqualTo(before.get("value"));
      assertThat(onTheWire(path)).as(path).isEqualTo(held);
    }
  }

  private static Variant onTheWire(String path) {
    Variant value = plant.namespace().variableAt(path).getValue().value();
    return value.value() instanceof UaStructuredType structure
        ? new Variant(ExtensionObject.encode(DefaultEncodingContext.INSTANCE, structure))
        : value;
  }

  @Test
  void anEnumerationTakesItsNameAndAWriteOnlyNodeItsType() {
    assertThat(
            tools
                .ok("WriteValue", "nodeId", node("Bench.Atmosphere"), "value", "\"Nitrogen\"")
                .get("readBack")
                .asInt())
        .isOne();
    assertThat(
            tools.ok("WriteValue", "nodeId", node("Bench.Command"), "value", "7").has("oldValue"))
        .isFalse();
    assertThat(onTheWire("Bench.Command")).isEqualTo(new Variant((short) 7));
  }

  @Test
  void whatCannotBeRightIsRefusedBeforeItIsSent() {
    assertThat(
            tools
                .fails(
                    "invalid_argument",
                    "WriteValue",
                    "nodeId",
                    node("Line2.Oven.Setpoint"),
                    "value",
                    "250.5")
                .get("message")
                .asText())
        .contains("EURange");
    tools.fails(
        "invalid_argument",
        "WriteValue",
        "nodeId",
        node("Line2.Oven.Setpoint"),
        "value",
        "\"NaN\"");
    tools.fails(
        "invalid_argument",
        "WriteValue",
        "nodeId",
        node("Line2.Oven.Setpoint"),
        "value",
        "20",
        "dataType",
        "Int32");
    tools.fails(
        "invalid_argument",
        "WriteValue",
        "nodeId",
        node("Line2.Oven.Recipe"),
        "value",
        "{\"Name\":\"only\"}");
    tools.fails("invalid_argument", "WriteValue", "nodeId", node("Line2.Oven"), "value", "1");
    assertThat(
            tools
                .fails(
                    "service", "WriteValue", "nodeId", node("Line2.Oven.DoorOpen"), "value", "true")
                .get("statusCode")
                .asText())
        .isEqualTo("BadNotWritable");
    assertThat(
            tools
                .ok(
                    "WriteValue",
                    "nodeId",
                    node("Line2.Oven.Setpoint"),
                    "value",
                    "100",
                    "dryRun",
                    true)
                .get("permitted")
                .asBoolean())
        .isTrue();
    assertThat(onTheWire("Line2.Oven.Setpoint")).isEqualTo(new Variant(220.0));
  }

  @Test
  void aMethodsArgumentsAreConvertedAndItsOutputsNamed() {
    Function<List<String>, Object[]> start =
        inputs ->
            new Object[] {
              "objectId",
              node("Line1.Oven"),
              "methodId",
              node("Line1.Oven.StartBatch"),
              "inputArguments",
              inputs
            };
    assertThat(
            tools
                .fails("invalid_argument", "CallMethod", start.apply(List.of("B")))
                .get("hint")
                .asText())
        .contains("Batch: String, Parts: UInt16");
    assertThat(
            tools
                .fails("invalid_argument", "CallMethod", start.apply(List.of("B", "70000")))
                .at("/details/inputArgumentResults/0/name")
                .asText())
        .isEqualTo("Parts");
    assertThat(
            tools
                .fails("service", "CallMethod", start.apply(List.of("B", "0")))
                .at("/details/inputArgumentResults/1/statusCode")
                .asText())
        .isEqualTo("BadOutOfRange");
    assertThat(tools.ok("CallMethod", start.apply(List.of("\"7\"", "8"))).get("outputs"))
        .isEqualTo(json("{'Number':1,'Minutes':62.0}"));
    assertThat(onTheWire("Line1.Oven.Batch")).isEqualTo(new Variant("\"7\""));
  }
}
