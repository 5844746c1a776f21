package io.github.opcuamcp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.settings.SecurityMode;
import io.github.opcuamcp.core.settings.ServerSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The node-opcua plant that the interop tests run against, in a process of its own. It is read from
 * the folder in the system property {@code lab.dir}, where {@code .ci/run} installs it.
 */
public final class Lab implements AutoCloseable {
  private static Lab shared;

  private final Process process;
  private final JsonNode ready;
  private final JsonNode scenario;

  private Lab(Path scenarioFile, int port) throws IOException {
    assertThat(folder().resolve("node_modules"))
        .as("The lab is installed; .ci/run does that")
        .isDirectory();
    scenario = Json.parse(Files.readString(scenarioFile));
    process =
        new ProcessBuilder(
                "node",
                "plant.mjs",
                "--port",
                Integer.toString(port),
                "--scenario",
                scenarioFile.toString())
            .directory(folder().toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    String line = process.inputReader(UTF_8).readLine();
    assertThat(line).as("The lab starts").isNotNull();
    ready = Json.parse(line);
  }

  private static Path folder() {
    return Path.of(System.getProperty("lab.dir", "target/lab"));
  }

  public static Path defaultScenario() {
    return folder().resolve("default-scenario.json");
  }

  /** One lab for all the tests in this JVM, since it takes seconds to start. Do not close it. */
  public static synchronized Lab shared() {
    if (shared == null) {
      shared = start(defaultScenario(), 0);
    }
    return shared;
  }

  /** A lab of one's own; port 0 takes a free one. */
  public static Lab start(Path scenario, int port) {
    try {
      return new Lab(scenario.toAbsolutePath(), port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A file or folder of the official test data, which must exist. */
  public static Path data(String name) {
    Path path = Path.of(System.getProperty("shared.dir", "../shared"), "data", name).normalize();
    assertThat(path).exists();
    return path;
  }

  public String url() {
    return ready.get("endpoint").asText();
  }

  /** Without security, as the server {@code lab}. */
  public ServerSettings settings() {
    return ServerSettings.of("lab", url()).withSecurityMode(SecurityMode.NONE);
  }

  public JsonNode scenario() {
    return scenario;
  }

  /** The NodeId that has a role, such as {@code diagnostics.Writes}. */
  public String node(String role) {
    assertThat(ready.get("nodes").has(role)).as("The lab has the role %s", role).isTrue();
    return ready.get("nodes").get(role).asText();
  }

  public List<String> roles() {
    return ready.get("nodes").propertyStream().map(Map.Entry::getKey).toList();
  }

  /**
   * A counter, read with {@code ReadValue} on the session {@code lab}. That is itself a request.
   */
  public long counter(ToolHarness tools, String role) {
    return tools.ok("ReadValue", "nodeId", node(role), "sessionName", "lab").get("value").asLong();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
