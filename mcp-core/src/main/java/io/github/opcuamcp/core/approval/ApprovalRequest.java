package io.github.opcuamcp.core.approval;

import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;

/**
 * The question for a person.
 *
 * @param binding a hash of caller, tool, arguments and change; an answer holds for this alone
 */
public record ApprovalRequest(
    Caller caller, String tool, Change change, String binding, Instant expiresAt) {
  /** How long a question, and a yes that was not yet used, stay valid. */
  public static final Duration LIFETIME = Duration.ofMinutes(5);

  /**
   * The change, one fact a line; long values by their differences. Text from a server cannot add a
   * line or hide one.
   */
  public String question() {
    return Question.text(this);
  }

  /** Escapes line breaks, terminal controls and direction marks. */
  public static String visible(String text) {
    return Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]")
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
  }
}
