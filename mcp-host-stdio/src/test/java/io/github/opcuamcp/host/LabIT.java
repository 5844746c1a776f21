package io.github.opcuamcp.host;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.Lab;
import io.github.opcuamcp.testkit.TcpProxy;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar against node-opcua. Expected values come from the lab's scenario. */
@Tag("interop")
class LabIT {
  final Lab lab = Lab.shared();
  @TempDir Path state;

  private String settings(String keys) throws IOException {
    return Files.writeString(
            state.resolve("settings.yaml"),
            "stateDir: .\nservers:\n  lab:\n    url: " + lab.url() + "\n" + keys.indent(4))
        .toString();
  }

  private HostProcess plain(String... flags) throws IOException {
    return HostProcess.start(
        state,
        Stream.concat(Stream.of("--config", settings("securityMode: None")), Stream.of(flags))
            .toArray(String[]::new));
  }

  private long writes(HostProcess host) {
    return host.ok("ReadValue", "nodeId", lab.node("diagnostics.Writes"), "sessionName", "lab")
        .get("value")
        .asLong();
  }

  @Test
  void everyValueReadsBackWithoutSecurity() throws IOException {
    try (HostProcess host = plain().initialize()) {
      assertValues(host);
    }
  }

  @Test
  void everyValueReadsBackEncryptedAndLoggedIn() throws IOException {
    JsonNode user = lab.scenario().at("/server/user");
    Files.writeString(state.resolve("password"), user.get("password").asText() + "\n");
    String config =
        settings("username: " + user.get("name").asText() + "\npassword: {file: password}");
    try (HostProcess host = HostProcess.serve(state, "--config", config)) {
      host.fails("untrusted_certificate", "ReadValue", "nodeId", "i=2258");
      assertThat(Terminal.run("no", "trust", "lab", "--config", config).code()).isOne();
      assertThat(Terminal.run("yes", "trust", "lab", "--config", config).out())
          .contains("Thumbprint", "Trusted: ");
      assertValues(host);
      assertThat(host.ok("GetConnectionStatus").at("/sessions/0").toString())
          .contains("\"securityMode\":\"SignAndEncrypt\"", "\"authType\":\"Username\"");
    }
  }

  private void assertValues(HostProcess host) {
    for (String folder : List.of("Structures", "Scalars")) {
      String parent =
          host.ok("FindNodes", "query", folder, "nodeClass", "Object")
              .at("/matches/0/nodeId")
              .asText();
      JsonNode references = host.ok("BrowseAll", "nodeId", parent, "maxDepth", 1).get("references");
      JsonNode declared = lab.scenario().get("objects").get(folder);
      assertThat(references)
          .hasSize(
              (int)
                  declared
                      .propertyStream()
                      .filter(member -> !member.getKey().startsWith("$"))
                      .count());
      for (JsonNode reference : references) {
        JsonNode entry = declared.get(reference.get("displayName").asText());
        JsonNode reply = host.ok("ReadValue", "nodeId", reference.get("nodeId"));
        JsonNode expected =
            expected(entry.get("$dataType").asText(), entry.get("$value"), reference);
        assertThat(
                expected.equals(
                    (a, b) ->
                        a.isNumber() && b.isNumber()
                            ? a.decimalValue().compareTo(b.decimalValue())
                            : a.equals(b) ? 0 : 1,
                    reply.has("label") ? reply.get("label") : reply.get("value")))
            .as("%s is %s", reply, expected)
            .isTrue();
      }
    }
  }

  /** The scenario's notation as plain JSON. */
  private JsonNode expected(String type, JsonNode value, JsonNode reference) {
    return switch (type) {
      case "Guid" -> Json.of(value.asText().toLowerCase(Locale.ROOT));
      case "ByteString" ->
          Json.of(Base64.getEncoder().encodeToString(HexFormat.of().parseHex(value.asText())));
      case "NodeId" -> Json.of(lab.node(value.get("$role").asText()));
      case "ExpandedNodeId" ->
          Json.of("nsu=" + value.get("namespaceUri").asText() + ";s=" + value.get("id").asText());
      case "QualifiedName" ->
          Json.of(reference.get("browseName").asText().split(":")[0] + ":" + value.asText());
      case "LocalizedText" -> value.get("text");
      case "Structure" -> value.<ObjectNode>deepCopy().put("UaTypeId", "i=884");
      case "DataValue" ->
          ToolHarness.arguments("value", value.at("/Value/$value"), "status", value.get("Status"));
      default -> value;
    };
  }

  @Test
  void theLargeFolderIsBrowsedByCursorAndReadInOneCall() throws IOException {
    JsonNode folder = lab.scenario().get("largeFolder");
    List<JsonNode> references = new ArrayList<>();
    try (HostProcess host = plain("--max-reply-bytes", "50000").initialize()) {
      assertThat(host.ok("BrowseAll").get("references")).isNotEmpty();
      JsonNode page = host.ok("BrowseAll", "nodeId", lab.node("largeFolder"), "maxResults", 1000);
      page.get("references").forEach(references::add);
      while (!page.get("complete").asBoolean()) {
        page = host.ok("BrowseAll", "cursor", page.get("cursor"), "maxResults", 1000);
        page.get("references").forEach(references::add);
      }
    }
    try (HostProcess host = plain().initialize()) {
      JsonNode reply =
          host.ok(
              "ReadValues",
              "nodeIds",
              references.stream().map(reference -> reference.get("nodeId")).toList());
      assertThat(reply.findValues("value").stream().map(JsonNode::asInt))
          .containsExactlyElementsOf(
              IntStream.range(0, folder.get("count").asInt())
                  .mapToObj(i -> folder.get("offset").asInt() + i * folder.get("step").asInt())
                  .toList());
    }
  }

  @Test
  void theServerSeesNoWriteThatWasNotPermittedAndApproved() throws IOException {
    Object[] write = {"nodeId", lab.node("writable"), "value", "21", "sessionName", "lab"};
    long before;
    try (HostProcess host = plain().initialize(question -> HostProcess.yes())) {
      before = writes(host);
      assertThat(host.fails("denied", "WriteValue", write).get("hint").asText())
          .contains("--allow plant");
      host.ok("Connect", "endpointUrl", lab.url(), "name", "alias");
      host.fails(
          "denied",
          "WriteValue",
          "nodeId",
          lab.node("writable"),
          "value",
          "21",
          "sessionName",
          "alias");
    }
    var answer = new AtomicReference<>(HostProcess.no());
    try (HostProcess host = plain("--allow", "plant").initialize(question -> answer.get())) {
      host.fails("denied", "WriteValue", write);
      answer.set(HostProcess.yes());
      host.fails("invalid_argument", "WriteValue", "nodeId", lab.node("writable"), "value", "31");
      Files.move(state.resolve("audit.jsonl"), state.resolve("kept.jsonl"));
      Files.createDirectory(state.resolve("audit.jsonl"));
      host.fails("denied", "WriteValue", write);
      Files.delete(state.resolve("audit.jsonl"));
      assertThat(writes(host)).isEqualTo(before);
    }
  }

  @Test
  void aClientThatCannotBeAskedWritesOnceAfterAYesAtATerminal() throws IOException {
    Object[] write = {"nodeId", lab.node("writable"), "value", "22.5"};
    try (HostProcess host = plain("--allow", "plant").initialize()) {
      long before = writes(host);
      assertThat(
              host.fails("approval_required", "WriteValue", write).at("/details/command").asText())
          .containsPattern("java'? -jar .*opcua-mcp.jar'? approve")
          .endsWith(" approve --state-dir " + state);
      assertThat(
              HostProcess.run(HostProcess.jar("approve", "--state-dir", state.toString()), "")
                  .code())
          .isEqualTo(2);
      assertThat(Terminal.run("yes", "approve", "--state-dir", state.toString()).out())
          .contains("New value: 22.5", "Approved once");
      host.fails("approval_required", "WriteValue", "nodeId", lab.node("writable"), "value", "23");
      assertThat(writes(host)).isEqualTo(before);
      host.ok("WriteValue", write);
      host.fails("approval_required", "WriteValue", write);
      assertThat(writes(host)).isEqualTo(before + 1);
    }
  }

  @Test
  void aStructureSurvivesAWriteAMethodRunsAndALostReplyIsUnknown() throws IOException {
    try (var proxy = new TcpProxy(EndpointUrl.parse(lab.url()).port())) {
      Path config =
          Files.writeString(
              state.resolve("proxied.yaml"),
              "allow: plant\nservers:\n  lab: {url: '" + proxy.url() + "', securityMode: None}");
      try (HostProcess host =
          HostProcess.start(state, "--config", config.toString())
              .initialize(question -> HostProcess.yes())) {
        JsonNode point = host.ok("ReadValue", "nodeId", lab.node("value.flat")).get("value");
        assertThat(
                host.ok("WriteValue", "nodeId", lab.node("value.flat"), "value", Json.write(point))
                    .get("readBack"))
            .isEqualTo(point);
        assertThat(
                host.ok(
                        "CallMethod",
                        "objectId",
                        lab.node("methodObject"),
                        "methodId",
                        lab.node("method"),
                        "inputArguments",
                        List.of("[1,2]", "1.5"))
                    .get("outputArguments"))
            .isEqualTo(json("[[1.5,3.0],4.5]"));
        long before = writes(host);
        proxy.loseReplyToNextWrite();
        host.fails("outcome_unknown", "WriteValue", "nodeId", lab.node("writable"), "value", "24");
        assertThat(writes(host)).isEqualTo(before + 1);
      }
    }
  }
}
