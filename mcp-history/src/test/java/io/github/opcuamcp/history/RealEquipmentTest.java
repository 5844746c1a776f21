package io.github.opcuamcp.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.Together;
import io.github.opcuamcp.testkit.ToolHarness;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** History that is not announced, is logged on change, or has few continuation points. */
class RealEquipmentTest {
  static final String NODE = MockArchive.NODE;
  @TempDir Path folder;
  final MockArchive archive = new MockArchive();
  final FakeAddressSpace nodes = archive.server.nodes();

  private JsonNode call(String tool, Object... more) {
    try (ToolHarness tools = archive.tools(folder)) {
      return tools.ok(
          tool,
          Stream.concat(
                  Stream.of("start_time", MockArchive.at(100), "end_time", MockArchive.at(1100)),
                  Stream.of(more))
              .toArray());
    }
  }

  /** The row of the topmost coloured pixel of the plot's line, at each quarter of its width. */
  private List<Integer> heights() throws IOException {
    try (ToolHarness tools = archive.tools(folder)) {
      Reply reply =
          tools.call(
              "plot_history",
              ToolHarness.arguments(
                  "node_ids",
                  List.of(NODE),
                  "start_time",
                  MockArchive.at(100),
                  "end_time",
                  MockArchive.at(1100)));
      BufferedImage image =
          ImageIO.read(
              new ByteArrayInputStream(Base64.getDecoder().decode(reply.images().get(0).base64())));
      return IntStream.of(200, 400, 800, 1000)
          .mapToObj(
              x ->
                  IntStream.range(0, image.getHeight() - 50)
                      .filter(
                          y -> (image.getRGB(x, y) & 0xFF) - (image.getRGB(x, y) >> 16 & 0xFF) > 60)
                      .findFirst()
                      .orElse(-1))
          .toList();
    }
  }

  @Test
  void aVariableOrANotifierThatSaysSoIsReadWithoutTheServersFlag() {
    archive.counting(200, 1).keepsHistory(false);
    assertThat(call("read_opcua_history", "node_id", NODE).get("result")).hasSize(100);
    nodes.set(archive.variable, AttributeId.AccessLevel, ubyte(1));
    nodes.set(archive.variable, AttributeId.Historizing, true);
    assertThat(call("summarize_history", "node_id", NODE).get("count").asInt()).isEqualTo(100);
    nodes.set(NodeIds.Server, AttributeId.EventNotifier, ubyte(5));
    assertThat(call("read_event_history").get("result")).hasSize(100);
  }

  @Test
  void aggregatesCountUnderTheHistoryCapabilitiesToo() {
    archive.add(100, 1.0);
    nodes.reference(
        NodeIds.HistoryServerCapabilities_AggregateFunctions,
        NodeIds.Organizes,
        nodes.node(
            NodeIds.AggregateFunction_Average, NodeClass.Object, new QualifiedName(0, "Average")));
    assertThat(
            call("read_opcua_history", "node_id", NODE, "aggregate_function", "Average")
                .get("computed_by")
                .asText())
        .isEqualTo("server");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GoodNoData",
        "BadNoData",
        "BadNoDataAvailable",
        "BadNoEntryExists",
        "BadBoundNotFound"
      })
  void everyWayToSayNoSamplesIsAnEmptyRange(String name) {
    long status = Statuses.parse(name).orElseThrow().value();
    archive.server.on(
        HistoryReadRequest.class,
        request ->
            new HistoryReadResponse(
                FakeServer.good(), new HistoryReadResult[] {MockArchive.status(status)}, null));
    assertThat(List.of(call("read_opcua_history", "node_id", NODE), call("read_event_history")))
        .allMatch(
            reply ->
                reply.get("result").isEmpty() && reply.at("/completeness/complete").asBoolean());
  }

  @Test
  void overlappingSummariesShareTheContinuationPoints() {
    archive.counting(300, 1).maxPoints = 2;
    archive.beforePage =
        page -> {
          Thread.sleep(2);
          return null;
        };
    try (ToolHarness tools = archive.tools(folder)) {
      assertThat(
              Together.run(
                  12,
                  () ->
                      tools
                          .ok(
                              "summarize_history",
                              "node_id",
                              NODE,
                              "start_time",
                              MockArchive.at(0),
                              "end_time",
                              MockArchive.at(300))
                          .get("count")
                          .asInt()))
          .containsOnly(300);
    }
    assertThat(archive.points).isEmpty();
  }

  @Test
  void aValueLoggedOnChangeStartsWithWhatHeld() throws IOException {
    archive.add(0, 36.0);
    assertThat(heights()).doesNotContain(-1);
    archive.add(600, 45.0);
    List<Integer> heights = heights();
    assertThat(heights)
        .doesNotContain(-1)
        .containsExactly(heights.get(0), heights.get(0), heights.get(3), heights.get(3));
    assertThat(heights.get(0)).isGreaterThan(heights.get(3));
    assertThat(
            call("plot_history", "node_ids", List.of(NODE)).at("/series/0/minimum/value").asInt())
        .isEqualTo(36);
    assertThat(call("summarize_history", "node_id", NODE).get("note").asText())
        .contains("36.0, lies below the minimum");
    assertThat(
            call("export_history", "node_ids", List.of(NODE), "output_path", "p.csv")
                .get("held_rows")
                .asInt())
        .isOne();
    assertThat(Files.readAllLines(folder.resolve("p.csv")))
        .map(line -> line.replaceFirst(".*T", ""))
        .containsExactly(
            "node,timestamp,value,status", "00:00:00Z,36.0,Good", "00:10:00Z,45.0,Good");
  }

  @Test
  void aSteadyStreamThatStoppedIsNotDrawnOn() throws IOException {
    IntStream.range(0, 600).forEach(i -> archive.add(i, i % 7));
    assertThat(heights().subList(0, 2)).doesNotContain(-1);
    assertThat(heights().subList(2, 4)).containsOnly(-1);
    assertThat(call("plot_history", "node_ids", List.of(NODE)).at("/series/0/stepped").asBoolean())
        .isTrue();
  }

  @Test
  void samplesKeepTheirLabelsAndLimitBits() throws IOException {
    nodes.set(archive.variable, AttributeId.DataType, NodeIds.Int16);
    nodes.property(
        archive.variable,
        "EnumStrings",
        new LocalizedText[] {LocalizedText.english("Off"), LocalizedText.english("Full")});
    archive.samples.add(
        new DataValue(
            new Variant((short) 1),
            new StatusCode(0x600),
            new DateTime(MockArchive.T0.plusSeconds(100)),
            null));
    assertThat(call("read_opcua_history", "node_id", NODE).at("/result/0").toString())
        .contains("\"limit\":\"High\"", "\"label\":\"Full\"");
    call("export_history", "node_ids", List.of(NODE), "output_path", "p.csv");
    assertThat(Files.readString(folder.resolve("p.csv"))).contains(",1,Good LimitHigh");
  }
}
