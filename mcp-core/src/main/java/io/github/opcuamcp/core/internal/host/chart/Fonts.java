package io.github.opcuamcp.core.internal.host.chart;

import com.google.common.base.Throwables;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.awt.image.BufferedImage;

/** Tells, before any data is read, whether this JVM can draw text. */
public final class Fonts {
  private Fonts() {}

  /**
   * Fails unless this machine can draw text.
   *
   * @param kind the error's kind if it cannot
   * @param without what the caller can still do
   */
  public static void require(String kind, String without) {
    try {
      Probe.draw();
    } catch (RuntimeException | Error e) {
      // AWT reports missing fonts, libraries and displays as InternalError, LinkageError or
      // AWTError.
      if (e instanceof OutOfMemoryError) {
        throw e;
      }
      throw new ToolException(
              kind,
              "This Java runtime cannot draw text, so no chart can be made: "
                  + Json.excerpt(Throwables.getRootCause(e).toString()))
          .withHint(
              without
                  + " The operator can install the packages fontconfig and fonts-dejavu-core (Alpine: fontconfig and font-dejavu; Fedora: dejavu-sans-fonts), then restart the host. Without a display, Java needs -Djava.awt.headless=true.")
          .withCause(e);
    }
  }

  /** Apart, so that a runtime without AWT fails inside the try. */
  private static final class Probe {
    static void draw() {
      new Font(Font.SANS_SERIF, Font.PLAIN, 12)
          .getStringBounds("0", new FontRenderContext(null, true, true));
      new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics().dispose();
    }
  }
}
