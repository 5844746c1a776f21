package io.github.opcuamcp.history.internal.reply;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of the files that an answer is saved in. */
public final class OutputFiles {
  public static final String ARGUMENT = "output_path";

  private static final Pattern FILE_NAME =
      Pattern.compile("(.*?)(?:\\.part(\\d{1,6}))?(\\.[^./\\\\]*)?", Pattern.DOTALL);

  private OutputFiles() {}

  /** Files are never overwritten, so oven.csv goes on in oven.part2.csv. */
  public static String nextPart(String path) {
    Matcher name = FILE_NAME.matcher(path);
    if (!name.matches()) {
      throw new IllegalStateException("Every text fits the pattern");
    }
    return name.group(1)
        + ".part"
        + (name.group(2) == null ? 2 : Integer.parseInt(name.group(2)) + 1)
        + requireNonNullElse(name.group(3), "");
  }
}
