package io.github.opcuamcp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One of the lab's other servers, in a process of its own: a habit on asyncua, or a factory's. */
public final class LabServer implements AutoCloseable {
  private static final Path FOLDER = Path.of(System.getProperty("lab.dir", "target/lab"));

  private final Process process;
  private final JsonNode ready;

  private LabServer(Stream<String> command) {
    process = launch(command);
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    ready =
        Json.parse(
            process
                .inputReader(UTF_8)
                .lines()
                .findFirst()
                .orElseThrow(() -> new AssertionError("The server did not start")));
  }

  private static Process launch(Stream<String> command) {
    try {
      var builder = new ProcessBuilder(command.toList());
      builder.environment().put("HABIT_DIR", FOLDER.toAbsolutePath().toString());
      return builder
          .directory(FOLDER.toFile())
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException("The lab is not installed; .ci/run does that", e);
    }
  }

  private static Stream<String> asyncua(String... arguments) {
    return Stream.concat(
        Stream.of(
            System.getProperty(
                "asyncua.python", FOLDER.resolveSibling("asyncua/bin/python").toString()),
            "-B"),
        Stream.of(arguments));
  }

  /** A Python script that prints a line of JSON with its {@code endpoint}. */
  public static LabServer python(String... arguments) {
    return new LabServer(asyncua(arguments));
  }

  /** As {@link #python}, for a script beside node-opcua, such as {@code factory/plc.mjs}. */
  public static LabServer nodeOpcua(String... arguments) {
    return new LabServer(Stream.concat(Stream.of("node"), Stream.of(arguments)));
  }

  public static LabServer habit(String name) {
    return python("habits_logging.py", "--habit", name);
  }

  /** Sets off the habit's incident, such as a download. */
  public void incident() {
    signal(process, "USR1");
  }

  public static void signal(Process process, String name) {
    launch(Stream.of("sh", "-c", "kill -" + name + " " + process.pid())).onExit().join();
  }

  /** The names that a script of the lab has for {@link #habit}. */
  public static List<String> habits(String script) {
    return launch(asyncua(script, "--list"))
        .inputReader(UTF_8)
        .lines()
        .map(line -> line.substring(0, line.indexOf(':')))
        .toList();
  }

  public String url() {
    return ready.get("endpoint").asText();
  }

  /** The NodeId that has a role. */
  public String node(String role) {
    return ready.get("nodes").get(role).asText();
  }

  /** A file that a habit has left, such as its CA's certificate. */
  public static Path file(String name) {
    return FOLDER.resolve(name).toAbsolutePath();
  }

  public byte[] certificate() {
    return Base64.getDecoder().decode(ready.get("certificate").asText());
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, 5, TimeUnit.SECONDS).join().destroyForcibly();
  }
}
