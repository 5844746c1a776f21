package io.github.opcuamcp.gms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.Lab;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Calls GMS tools on a lab, and checks after each test that nothing stays open or was acknowledged.
 */
@Tag("interop")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LabFixture {
  Path folder;
  Lab lab;
  LabResults results;
  ToolHarness tools;
  long acknowledged;

  Lab start() throws IOException {
    return Lab.shared();
  }

  @BeforeAll
  void connect(@TempDir Path temporary) throws IOException {
    folder = temporary.toRealPath();
    lab = start();
    results = new LabResults(lab.scenario().get("results"));
    tools = ToolHarness.of(builder(CoreSettings.builder().server(lab.settings())));
    acknowledged = counter("AcknowledgedResults");
  }

  ToolSet.Builder builder(CoreSettings.Builder settings) {
    return ToolSet.builder()
        .add(new CorePack())
        .add(new GmsPack())
        .settings(settings.stateDir(folder.resolve("state")).transferRoot(folder).build());
  }

  @AfterAll
  void disconnect() {
    tools.close();
  }

  @AfterEach
  void nothingIsLeft() {
    Eventually.holds(
        () ->
            assertThat(
                    Stream.of("OpenResultHandles", "OpenFiles", "LiveSubscriptions")
                        .map(this::counter))
                .containsOnly(0L));
    assertThat(counter("AcknowledgedResults")).isEqualTo(acknowledged);
  }

  long counter(String name) {
    return lab.counter(tools, "diagnostics." + name);
  }

  Object[] onCell(Object... more) {
    return Stream.concat(Stream.of("systemNodeId", lab.node("gms")), Stream.of(more)).toArray();
  }

  JsonNode ok(String tool, Object... more) {
    return tools.ok(tool, onCell(more));
  }

  String status(String kind, String tool, Object... more) {
    return tools.fails(kind, tool, onCell(more)).path("statusCode").asText();
  }

  /** The session's keep-alive is a Read too, so a count that one fell into is taken again. */
  void assertRepeatedRequests(long least, long most, String tool, Object... more) {
    Eventually.holds(() -> assertThat(repeatedRequests(tool, more)).isBetween(least, most));
  }

  /** The service requests of a call that has been made before, as the server counts them. */
  private long repeatedRequests(String tool, Object... more) {
    ok(tool, more);
    List<String> counters =
        Stream.of("Browse", "BrowseNext", "TranslateBrowsePathsToNodeIds", "Read", "Call")
            .map(service -> lab.node("requests." + service))
            .toList();
    LongSupplier total =
        () ->
            tools.ok("ReadValues", "nodeIds", counters).findValues("value").stream()
                .mapToLong(JsonNode::asLong)
                .sum();
    long before = total.getAsLong();
    ok(tool, more);
    return total.getAsLong() - before - 1;
  }

  /**
   * Rows of a JSON pointer and the text expected there. A final {@code /S} is a sample's value and
   * {@code /V} a variable's.
   */
  static void assertRows(JsonNode reply, String rows) {
    assertThat(rows.lines())
        .allSatisfy(
            row -> {
              String[] parts = row.split(" ", 2);
              JsonNode value =
                  reply.at(
                      parts[0]
                          .replaceAll("/V(?=/|$)", "/reading/S")
                          .replaceAll("/S(?=/|$)", "/DataValue/Value"));
              assertThat(value.isContainerNode() ? value.toString() : value.asText())
                  .isEqualTo(parts[1]);
            });
  }
}
