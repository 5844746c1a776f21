package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.transfer.TransferRoot;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Gets the export that a tool was given, as text or as a path under the transfer root. */
final class Exports {
  private final TransferRoot files;

  @Inject
  Exports(TransferRoot files) {
    this.files = files;
  }

  static void requireOne(
      String textName, Optional<String> text, String pathName, Optional<String> path) {
    if (text.isPresent() == path.isPresent()) {
      throw ToolException.invalidArgument(
          textName + " or " + pathName,
          text.isPresent() ? "must be given, but not both" : "is required");
    }
  }

  SimaticMl read(
      String textName,
      Optional<String> text,
      String pathName,
      Optional<String> path,
      ToolCall call) {
    return text.map(xml -> SimaticMl.parse(xml, textName))
        .orElseGet(() -> read(pathName, path.orElseThrow(), call));
  }

  SimaticMl read(String argument, String path, ToolCall call) {
    return SimaticMl.parse(files.read(argument, path, call), Json.excerpt(path));
  }

  /** The files in a folder and below it that hold program text, whether or not it can be read. */
  List<String> list(String argument, String folder, int maxFiles, ToolCall call) {
    return files.list(argument, folder, maxFiles, call).stream()
        .filter(path -> isSource(path) || path.toLowerCase(Locale.ROOT).endsWith(".xml"))
        .toList();
  }

  /** True for SCL, STL, a data block or type as source text, and SIMATIC SD. */
  static boolean isSource(String path) {
    return path.matches("(?is).*\\.(scl|awl|stl|db|udt|s7dcl)");
  }
}
