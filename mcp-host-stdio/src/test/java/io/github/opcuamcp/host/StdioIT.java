package io.github.opcuamcp.host;

import static io.github.opcuamcp.demo.plant.DemoPlant.node;
import static io.github.opcuamcp.testkit.ToolHarness.arguments;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar's transport, in both protocol eras. */
class StdioIT {
  static final String TARGET = node("Bench.Int32");
  static DemoPlant plant;
  static TcpProxy proxy;
  static HostProcess host;
  static volatile JsonNode answer;

  @BeforeAll
  static void start(@TempDir Path state) throws IOException {
    plant = DemoPlant.start();
    proxy = new TcpProxy(plant.port());
    host =
        HostProcess.start(state, "--server", "plant=" + proxy.url(), "--allow", "plant")
            .initialize(question -> answer);
  }

  @AfterAll
  static void endOfInputLeavesNoSession() throws IOException {
    host.ok("ReadValue", "nodeId", TARGET);
    host.close();
    assertThat(host.process().exitValue()).isZero();
    assertThat(plant.sessionCount()).isZero();
    proxy.close();
    plant.close();
  }

  private static Object held() {
    return plant.namespace().variableAt("Bench.Int32").getValue().value().value();
  }

  private static ObjectNode modern(ObjectNode params) {
    return params.set(
        "_meta",
        json(
            "{'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{'elicitation':{}},'io.modelcontextprotocol/clientInfo':{'name':'t','version':'1'}}"));
  }

  private static ObjectNode write(int value) {
    return arguments(
        "name",
        "WriteValue",
        "arguments",
        Map.of("nodeId", TARGET, "value", Integer.toString(value)));
  }

  @Test
  void theDefaultProfileIsSmallAndEveryToolIsAnnotated() {
    JsonNode tools = host.result("tools/list", Json.object()).get("tools");
    assertThat(tools)
        .isNotEmpty()
        .hasSizeLessThanOrEqualTo(50)
        .allMatch(
            tool ->
                tool.has("title")
                    && tool.has("outputSchema")
                    && tool.at("/annotations/readOnlyHint").isBoolean());
    assertThat(
            tools
                .valueStream()
                .mapToInt(
                    tool ->
                        Json.byteLength(
                            Json.write(
                                tool.<ObjectNode>deepCopy()
                                    .retain("name", "description", "inputSchema"))))
                .sum())
        .isLessThanOrEqualTo(48_000);
    assertThat(host.result("tools/list", modern(Json.object())).get("tools")).isEqualTo(tools);
  }

  @Test
  void withoutAServerListingTheToolsLoadsNeitherTheStackNorAnyChart(@TempDir Path state)
      throws IOException {
    Path log = state.resolve("classes.log");
    List<String> command =
        new ArrayList<>(
            HostProcess.jar(
                "--state-dir",
                state.toString(),
                "--profile",
                "full",
                "--tia-bridge",
                proxy.url().replace("opc.tcp", "http")));
    command.add(1, "-Xlog:class+load:file=\"" + log + "\"");
    try (HostProcess listed = new HostProcess(command, Map.of()).initialize()) {
      assertThat(listed.result("tools/list", Json.object()).get("tools")).hasSizeGreaterThan(100);
    }
    assertThat(Files.readAllLines(log))
        .anyMatch(line -> line.contains("ListAlarms"))
        .noneMatch(
            line ->
                line.matches(
                    ".*(NodeIds0|io\\.netty|bouncycastle|java\\.awt|jdk\\.internal\\.net\\.http).*"));
  }

  @Test
  void twoHundredOverlappingCallsGetTheirOwnReplies() {
    List<String> paths = List.of("Bench.Byte", "Bench.Int16", "Bench.UInt16");
    List<CompletableFuture<JsonNode>> replies =
        IntStream.range(0, 200)
            .mapToObj(
                i -> {
                  ObjectNode call =
                      arguments(
                          "name",
                          "ReadValue",
                          "arguments",
                          Map.of("nodeId", node(paths.get(i % 3))));
                  return host.request("tools/call", i % 2 == 0 ? call : modern(call));
                })
            .toList();
    IntStream.range(0, 200)
        .forEach(
            i ->
                assertThat(replies.get(i).join().at("/result/structuredContent/value").asInt())
                    .isEqualTo(List.of(255, -300, 65535).get(i % 3)));
  }

  @Test
  void badLinesAreAnsweredOrSkipped() {
    int before = host.others().size();
    Stream.of(
            "",
            " \r",
            "{nope",
            "[]",
            "7",
            "{\"id\":null,\"method\":\"ping\"}",
            "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/unknown\"}")
        .forEach(host::sendLine);
    host.send(new byte[] {'{', '"', (byte) 0xFF, '"', ':', '1', '}', '\n'});
    Function<String, JsonNode> call =
        arguments ->
            host.request("tools/call", "{\"name\":\"ReadValue\",\"arguments\":" + arguments + "}")
                .join();
    assertThat(
            call.apply("{\"nodeId\":\"" + "x".repeat(9 << 20) + "\"}")
                .at("/error/message")
                .asText())
        .contains("at most 8388608 bytes");
    assertThat(
            call.apply("{\"nodeId\":[" + "[],".repeat(2_000_000) + "1]}")
                .at("/error/message")
                .asText())
        .contains("500000 JSON tokens");
    assertThat(
            call.apply("{\"nodeId\":" + "[".repeat(500) + "]".repeat(500) + "}")
                .at("/result/content/0/text")
                .asText())
        .contains("invalid_argument", "128 levels");
    assertThat(
            call.apply("{\"nodeId\":\"i=1\",\"nodeId\":\"i=2258\"}")
                .at("/result/content/0/text")
                .asText())
        .contains("invalid_argument", "must not repeat the key nodeId");
    assertThat(host.request("no/such", Json.object()).join().at("/error/code").asInt())
        .isEqualTo(-32601);
    assertThat(host.request("tools/call", "7").join().has("error")).isTrue();
    assertThat(host.others().stream().skip(before).map(error -> error.at("/error/code").asInt()))
        .containsExactly(-32700, -32600, -32600, -32600, -32700);
    assertThat(host.ok("ReadValue", "nodeId", node("Bench.String")).get("value").asText())
        .isEqualTo("Größe ±5 µm");
  }

  @Test
  void cancelledCallsGetNoReplyAndTooManyAreRefused() {
    ObjectNode read = arguments("name", "ReadValue", "arguments", Map.of("nodeId", TARGET));
    host.ok("ReadValue", "nodeId", TARGET);
    proxy.stall();
    long first = host.lastId() + 1;
    List<CompletableFuture<JsonNode>> stuck =
        IntStream.range(0, 512)
            .mapToObj(i -> host.request("tools/call", i % 2 == 0 ? read : modern(read.deepCopy())))
            .toList();
    host.fails("busy", "GetConfiguration");
    LongStream.range(first, first + 512).forEach(host::cancel);
    Eventually.holds(() -> host.ok("GetConfiguration"));
    proxy.heal();
    host.ok("ReadValue", "nodeId", TARGET);
    assertThat(stuck).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void aPasswordInAUrlIsNotEchoed() {
    String url = plant.url().replace("//", "//operator:hunter2@");
    assertThat(host.fails("invalid_argument", "Connect", "endpointUrl", url).toString())
        .doesNotContain("hunter2");
  }

  @Test
  void onlyAnExplicitYesApproves() {
    Object before = held();
    for (String no :
        List.of(
            "{'action':'decline'}",
            "{'action':'accept'}",
            "{'action':'accept','content':{'approve':false}}",
            "{'action':'accept','content':{'approve':'true'}}",
            "{'action':'decline','content':{'approve':true}}",
            "{'action':'maybe'}")) {
      answer = json(no);
      host.fails("denied", "WriteValue", "nodeId", TARGET, "value", "11");
    }
    answer = json("{'action':'cancel'}");
    assertThat(
            host.fails("approval_required", "WriteValue", "nodeId", TARGET, "value", "12")
                .toString())
        .contains("approve --state-dir");
    assertThat(held()).isEqualTo(before);
    answer = HostProcess.yes();
    assertThat(host.ok("WriteValue", "nodeId", TARGET, "value", "11").get("readBack").asInt())
        .isEqualTo(11);
  }

  @Test
  void aModernAnswerCannotBeReplayedOrMoved() {
    BiFunction<Integer, JsonNode, JsonNode> retry =
        (value, asked) ->
            host.result(
                "tools/call",
                modern(
                    write(value)
                        .put("requestState", asked.get("requestState").asText())
                        .set("inputResponses", arguments("approval", HostProcess.yes()))));
    JsonNode asked = host.result("tools/call", modern(write(21)));
    assertThat(asked.at("/inputRequests/approval/params/message").asText())
        .contains("New value: 21");
    assertThat(retry.apply(22, asked).get("resultType").asText()).isEqualTo("input_required");
    assertThat(held()).isNotIn(21, 22);

    asked = host.result("tools/call", modern(write(21)));
    assertThat(retry.apply(21, asked).at("/structuredContent/readBack").asInt()).isEqualTo(21);
    assertThat(retry.apply(21, asked).get("resultType").asText()).isEqualTo("input_required");
  }

  @Test
  void resourcesAndPromptsAreServedInBothEras() {
    for (UnaryOperator<ObjectNode> era :
        List.<UnaryOperator<ObjectNode>>of(params -> params, StdioIT::modern)) {
      assertThat(
              host.result(
                      "resources/read",
                      era.apply(arguments("uri", "opcua://sessions/plant/namespaces")))
                  .at("/contents/0/text")
                  .asText())
          .contains(DemoPlant.NAMESPACE);
      assertThat(
              host.result("resources/read", era.apply(arguments("uri", "opcua://sessions")))
                  .at("/contents/0/text")
                  .asText())
          .contains("\"sessionCount\":1");
      assertThat(
              host.result("resources/templates/list", era.apply(Json.object()))
                  .get("resourceTemplates"))
          .hasSizeGreaterThan(1);
      for (JsonNode prompt : host.result("prompts/list", era.apply(Json.object())).get("prompts")) {
        ObjectNode given = Json.object();
        prompt
            .path("arguments")
            .forEach(argument -> given.put(argument.get("name").asText(), "MARK"));
        assertThat(
                host.result(
                        "prompts/get",
                        era.apply(arguments("name", prompt.get("name"), "arguments", given)))
                    .at("/messages/0/content/text")
                    .asText())
            .contains("MARK");
      }
    }
  }

  @Test
  void theRevisionThatHasBatchesGetsOneReplyForOne(@TempDir Path folder) {
    String input =
        """
        {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
        [{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","method":"notifications/initialized"},{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"GetConfiguration"}}]
        """;
    List<String> lines =
        HostProcess.run(HostProcess.jar("--state-dir", folder.toString()), input)
            .out()
            .lines()
            .toList();
    assertThat(lines).hasSize(2);
    assertThat(Json.parse(lines.get(1)))
        .allMatch(reply -> reply.has("result"))
        .map(reply -> reply.get("id").asInt())
        .containsExactlyInAnyOrder(1, 2);
  }
}
