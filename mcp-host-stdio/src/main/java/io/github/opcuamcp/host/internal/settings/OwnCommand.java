package io.github.opcuamcp.host.internal.settings;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** How to start this program again, which is seldom on the PATH. */
public final class OwnCommand {
  private OwnCommand() {}

  /** This JVM and this jar. */
  public static List<String> java() {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    return classPath.endsWith(".jar") && !classPath.contains(File.pathSeparator)
        ? List.of(java, "-jar", Path.of(classPath).toAbsolutePath().normalize().toString())
        : List.of(java, "-cp", classPath, "io.github.opcuamcp.host.Main");
  }

  /** The launcher, if it started us. */
  public static List<String> asStarted() {
    String launcher = System.getProperty("opcua-mcp.launcher");
    return launcher == null ? java() : List.of(launcher);
  }

  /** A line for a person to paste into a shell. */
  public static String line(String... arguments) {
    return Stream.concat(asStarted().stream(), Stream.of(arguments))
        .map(OwnCommand::quoted)
        .collect(joining(" "));
  }

  private static String quoted(String word) {
    if (File.separatorChar == '\\') {
      return word.matches("[\\w.\\\\:-]+") ? word : '"' + word + '"';
    }
    return word.matches("[\\w./:-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
