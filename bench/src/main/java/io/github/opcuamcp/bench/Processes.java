package io.github.opcuamcp.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The processes under test, and a scratch folder for them. */
final class Processes {
  private Processes() {}

  /** A plant in a process of its own. */
  record Plant(Process process, String url) implements AutoCloseable {
    static Plant start(int extraTags) throws IOException {
      return start(DemoPlant.class.getName(), "0", Integer.toString(extraTags));
    }

    /** Runs a main class that prints its server's URL. */
    static Plant start(String mainClass, String... arguments) throws IOException {
      Stream<String> java =
          Stream.of(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-XX:+UseSerialGC",
              "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
              "-cp",
              System.getProperty("java.class.path"),
              mainClass);
      Process process =
          new ProcessBuilder(Stream.concat(java, Stream.of(arguments)).toList())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      return new Plant(
          process,
          requireNonNull(process.inputReader(UTF_8).readLine(), "The plant did not start"));
    }

    @Override
    public void close() {
      process.destroy();
      process.onExit().join();
    }
  }

  static Path root() {
    return Path.of(System.getProperty("project.root"));
  }

  /** A new folder under {@code bench/target}. */
  static Path scratch() throws IOException {
    return Files.createTempDirectory(root().resolve("bench/target"), "run").toRealPath();
  }

  /** Our host through its launcher, before {@code initialize}. {@code javaOptions} may be empty. */
  static HostProcess host(String javaOptions, String... flags) throws IOException {
    return new HostProcess(
        Stream.concat(
                Stream.of(
                    root().resolve("bin/opcua-mcp").toString(),
                    "--state-dir",
                    scratch().toString()),
                Stream.of(flags))
            .toList(),
        Map.of("OPCUA_MCP_JAVA_OPTS", javaOptions));
  }
}
