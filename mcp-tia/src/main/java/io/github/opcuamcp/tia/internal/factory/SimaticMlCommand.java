package io.github.opcuamcp.tia.internal.factory;

import com.google.common.io.ByteStreams;
import io.github.opcuamcp.core.internal.platform.command.Printable;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.simaticml.Comparison;
import io.github.opcuamcp.tia.simaticml.Difference;
import io.github.opcuamcp.tia.simaticml.SimaticMl;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** {@code simaticml show FILE} and {@code simaticml diff A B}, with the exit codes of diff(1). */
public final class SimaticMlCommand {
  private static final int DIFFERENT = 1;
  private static final int UNREADABLE = 2;

  private SimaticMlCommand() {}

  public static int run(List<String> operands, PrintStream out, PrintStream err) {
    try {
      if (operands.size() == 2 && operands.get(0).equals("show")) {
        out.print(Printable.of(read(operands.get(1)).text()));
        return 0;
      } else if (operands.size() == 3 && operands.get(0).equals("diff")) {
        return print(read(operands.get(1)).diff(read(operands.get(2))), out);
      }
      err.println("Usage: opcua-mcp simaticml show FILE, or simaticml diff A B");
    } catch (ToolException e) {
      err.println("opcua-mcp: " + Printable.of(e));
    } catch (OutOfMemoryError e) {
      // Left to the JVM, this would exit with 1, which a script takes for "different".
      err.println("opcua-mcp: Out of memory. Raise -Xmx in OPCUA_MCP_JAVA_OPTS.");
    }
    return UNREADABLE;
  }

  private static int print(Comparison comparison, PrintStream out) {
    out.println(comparison.isEqual() ? "equal" : "different");
    for (Difference change : comparison.changes()) {
      out.println(
          "["
              + change.kind().name().toLowerCase(Locale.ROOT)
              + "] "
              + Printable.of(change.describe()).replace("\n", "\n    "));
    }
    comparison.notes().forEach(note -> out.println("Note: " + Printable.of(note)));
    return comparison.isEqual() ? 0 : DIFFERENT;
  }

  private static SimaticMl read(String file) {
    // A stream, since the file may be a pipe, as in <(git show HEAD:Main.xml).
    try (InputStream in = new FileInputStream(file)) {
      return SimaticMl.parse(
          ByteStreams.toByteArray(ByteStreams.limit(in, SimaticMl.MAX_SIZE + 1L)), file);
    } catch (IOException e) {
      throw new ToolException(ErrorKind.IO, "Could not read " + e.getMessage() + ".").withCause(e);
    }
  }
}
