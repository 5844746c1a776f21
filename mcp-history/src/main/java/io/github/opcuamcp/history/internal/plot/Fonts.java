package io.github.opcuamcp.history.internal.plot;

import com.google.common.base.Throwables;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;

/** Tells, before any sample is read, whether this JVM can draw text. */
final class Fonts {
  private Fonts() {}

  static void require() {
    try {
      Chart.tryFonts();
    } catch (RuntimeException | Error e) {
      // AWT reports missing fonts, libraries and displays as InternalError, LinkageError or
      // AWTError.
      if (e instanceof OutOfMemoryError) {
        throw e;
      }
      throw new ToolException(
              "fonts_missing",
              "This Java runtime cannot draw text, so no plot can be made: "
                  + Json.excerpt(Throwables.getRootCause(e).toString()))
          .withHint(
              "Install the packages fontconfig and fonts-dejavu-core (Alpine: fontconfig and font-dejavu; Fedora: dejavu-sans-fonts), then restart the host. Without a display, Java needs -Djava.awt.headless=true. summarize_history and the other tools work without fonts.")
          .withCause(e);
    }
  }
}
