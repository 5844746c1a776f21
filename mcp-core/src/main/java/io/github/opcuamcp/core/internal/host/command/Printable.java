package io.github.opcuamcp.core.internal.host.command;

import static java.util.stream.Collectors.joining;

import io.github.opcuamcp.core.approval.ApprovalRequest;
import io.github.opcuamcp.core.tool.ToolException;
import java.util.regex.Pattern;

/** Text for a terminal, in which nothing can move the cursor or turn the reading direction. */
public final class Printable {
  private Printable() {}

  /** An error, with its hint on a line of its own. */
  public static String of(ToolException failure) {
    return ApprovalRequest.visible(failure.getMessage())
        + failure.hint().map(hint -> "\n  Next: " + ApprovalRequest.visible(hint)).orElse("");
  }

  /** Text of several lines. The escapes are JSON's, so JSON stays the same JSON. */
  public static String of(String text) {
    return Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n\\t]]")
        .matcher(text)
        .replaceAll(
            found -> found.group().chars().mapToObj("\\\\u%04x"::formatted).collect(joining()));
  }
}
