package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.transfer.TransferRoot;
import io.github.opcuamcp.tia.internal.plc.analysis.Program;
import io.github.opcuamcp.tia.internal.plc.program.Block;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gets what a tool was given, as text or as a path under the transfer root. */
final class Exports {
  static final String CHARSET = "Of sources that are not UTF-8 or UTF-16, such as windows-1252.";
  static final String FOLDER =
      "One PLC's folder of exports and sources under the transfer root; . is the root.";

  /** A folder's program, and how many of its files hold one. */
  record Loaded(Program program, int files) {}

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

  /** False if the whole call is over, so that the other files need not be tried. */
  static boolean isAboutOneFile(ToolException failure) {
    return !failure.kind().equals(ErrorKind.TIMEOUT) && !failure.kind().equals(ErrorKind.CANCELLED);
  }

  ProgramFiles files(String argument, Optional<String> charset, ToolCall call) {
    return new ProgramFiles(
        path -> {
          call.checkpoint();
          return files.read(argument, path, call);
        },
        path -> exists(argument, path, call),
        charset);
  }

  private boolean exists(String argument, String path, ToolCall call) {
    try {
      return !files.list(argument, path, 1, call).isEmpty();
    } catch (ToolException e) {
      return false;
    }
  }

  SimaticMl read(
      String textName,
      Optional<String> text,
      String pathName,
      Optional<String> path,
      Optional<String> charset,
      ToolCall call) {
    return text.map(given -> ProgramFiles.parse(given, textName))
        .orElseGet(() -> files(pathName, charset, call).read(path.orElseThrow()));
  }

  /** A file lists itself, and a folder what lies below it. */
  boolean isFolder(String argument, String path, ToolCall call) {
    List<String> found = files.list(argument, path, ProgramFiles.MAX_FILES, call);
    if (found.size() != 1) {
      return true;
    }
    try {
      files.read(argument, path, call);
      return false;
    } catch (ToolException e) {
      return e.kind().equals(ErrorKind.INVALID_ARGUMENT);
    }
  }

  /** The files in a folder and below it that hold program text, whether or not it can be read. */
  List<String> list(String argument, String folder, ToolCall call) {
    List<String> paths =
        files.list(argument, folder, ProgramFiles.MAX_FILES, call).stream()
            .filter(ProgramFiles::holdsProgram)
            .toList();
    if (paths.isEmpty()) {
      throw ToolException.invalidArgument(
          argument, "must hold exports, but has no .xml, .scl, .awl, .db, .udt or .s7dcl file");
    }
    return paths;
  }

  /** A file that cannot be read is noted, and the others still count. */
  Loaded load(String folder, Optional<String> charset, boolean withTexts, ToolCall call) {
    List<String> paths = list("path", folder, call);
    ProgramFiles reader = files("path", charset, call);
    List<Block> blocks = new ArrayList<>();
    List<Program.Skipped> skipped = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      call.progress(i, (double) paths.size(), paths.get(i));
      try {
        blocks.addAll(reader.blocks(paths.get(i), withTexts));
      } catch (ToolException e) {
        if (!isAboutOneFile(e)) {
          throw e;
        }
        skipped.add(new Program.Skipped(paths.get(i), String.valueOf(e.getMessage())));
      }
    }
    return new Loaded(new Program(blocks, skipped), paths.size());
  }
}
