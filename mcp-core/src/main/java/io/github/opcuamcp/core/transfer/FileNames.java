package io.github.opcuamcp.core.transfer;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.UrlEscapers;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;

/**
 * File names outside ASCII. MCP clients start us without LANG, and Java on Unix then takes no other
 * characters in a path. A file URI is a path's bytes whatever the locale, so names go through one.
 */
final class FileNames {
  private static final boolean ASCII_LOCALE =
      "ANSI_X3.4-1968".equals(System.getProperty("sun.jnu.encoding"));

  private FileNames() {}

  static Path path(String text) {
    if (!ASCII_LOCALE) {
      return Path.of(text);
    }
    Path path = Path.of(text.startsWith("/") ? "/" : "");
    for (String name : Splitter.on('/').omitEmptyStrings().split(text)) {
      path =
          path.resolve(
              Path.of(URI.create("file:///" + UrlEscapers.urlPathSegmentEscaper().escape(name)))
                  .getFileName());
    }
    return path;
  }

  /** A relative path, with forward slashes. */
  static String text(Path relative) {
    return ASCII_LOCALE
        ? CharMatcher.is('/').trimFrom(Path.of("/").resolve(relative).toUri().getPath())
        : relative.toString().replace(File.separatorChar, '/');
  }
}
