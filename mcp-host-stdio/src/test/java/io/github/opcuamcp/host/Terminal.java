package io.github.opcuamcp.host;

import static java.util.stream.Collectors.joining;

import io.github.opcuamcp.testkit.HostProcess;
import java.util.List;

/** Runs the jar on a pseudo-terminal, as a person does. It needs util-linux's {@code script}. */
final class Terminal {
  private Terminal() {}

  static HostProcess.Exit run(String typed, String... arguments) {
    String command =
        HostProcess.jar(arguments).stream()
            .map(word -> "'" + word.replace("'", "'\\''") + "'")
            .collect(joining(" "));
    return HostProcess.run(List.of("script", "-qec", command, "/dev/null"), typed + "\n");
  }
}
