package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.LabServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The packaged jar and a habit of the lab's asyncua server, in a folder of their own. */
final class HabitRig implements AutoCloseable {
  final LabServer server;
  final Instant begun = Instant.now();
  private final Path state;
  HostProcess host;
  String config;

  HabitRig(String habit, Path state) {
    server = LabServer.habit(habit);
    this.state = state;
  }

  /** Writes the settings, with these lines under the server's address. */
  String settings(String top, String... keys) {
    try {
      config =
          Files.writeString(
                  state.resolve("settings.yaml"),
                  "stateDir: .\ntransferRoot: .\nallow: [plant]\napproval: off\n"
                      + top
                      + "\nservers:\n  lab:\n    url: "
                      + server.url()
                      + "\n"
                      + String.join("\n", keys).indent(4))
              .toString();
      return config;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  HostProcess serve(String top, String... keys) {
    host = HostProcess.serve(state, "--config", settings(top, keys));
    return host;
  }

  HostProcess plain(String... keys) {
    return serve("", "securityMode: None", String.join("\n", keys));
  }

  HostProcess record(String list, String... keys) {
    return serve(
        "recorder: {store: kept}",
        "securityMode: None",
        "record: [" + list + "]",
        String.join("\n", keys));
  }

  String id(String role) {
    return "\"" + server.node(role) + "\"";
  }

  JsonNode history(String node) {
    return host.ok(
        "read_opcua_history",
        "node_id",
        node,
        "source",
        "recorder",
        "start_time",
        begun.minusSeconds(5).toString());
  }

  List<Double> values(String node) {
    return history(node)
        .get("result")
        .valueStream()
        .filter(sample -> sample.get("value").isNumber())
        .map(sample -> sample.get("value").asDouble())
        .toList();
  }

  List<String> causes(String node) {
    return history(node).get("gaps").findValuesAsText("cause");
  }

  /** Waits until a variable has more samples than it has now. */
  void awaitMore(String node, int more) {
    Eventually.holds(() -> values(node));
    int before = values(node).size();
    Eventually.holds(() -> assertThat(values(node)).hasSizeGreaterThanOrEqualTo(before + more));
  }

  /**
   * Waits until the recording has caught up with a counter, and checks that each value that it
   * lacks lies in a gap.
   */
  void requireCounting(String node) {
    double live = host.ok("ReadValue", "nodeId", node).get("value").asDouble();
    Eventually.within(
        Duration.ofSeconds(60), () -> assertThat(values(node)).anyMatch(value -> value > live + 2));
    JsonNode before = null;
    for (JsonNode sample : history(node).get("result")) {
      if (before != null && before.get("value").isNumber() && sample.get("value").isNumber()) {
        assertThat(sample.get("value").asInt()).isEqualTo(before.get("value").asInt() + 1);
      }
      before = sample;
    }
    assertThat(Instant.parse(before.get("timestamp").asText()))
        .isCloseTo(Instant.now(), within(10, ChronoUnit.SECONDS));
  }

  @Override
  public void close() {
    try (server) {
      if (host != null) {
        host.close();
      }
    }
  }
}
