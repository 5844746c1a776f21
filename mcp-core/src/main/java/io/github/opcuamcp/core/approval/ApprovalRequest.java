package io.github.opcuamcp.core.approval;

import io.github.opcuamcp.core.json.Json;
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

  /** The change in full, one fact a line. Text from a server cannot add a line or hide one. */
  public String question() {
    StringBuilder text = new StringBuilder(visible(change.action())).append('?');
    line(text, "Server", change.server().name() + " (" + change.server().url() + ")");
    line(
        text,
        "Target",
        change
            .targetName()
            .map(name -> name + " (" + change.target() + ")")
            .orElse(change.target()));
    change.oldValue().ifPresent(value -> line(text, "Old value", Json.write(value)));
    change
        .newValue()
        .ifPresent(
            value ->
                line(
                    text,
                    change.kind() == Change.Kind.CALL ? "Arguments" : "New value",
                    Json.write(value)));
    change.details().forEach((label, detail) -> line(text, label, detail));
    line(text, "Asked by", caller.id() + ", with " + tool);
    return text.toString();
  }

  private static void line(StringBuilder text, String label, String value) {
    text.append('\n').append(visible(label)).append(": ").append(visible(value));
  }

  /** Escapes line breaks, terminal controls and direction marks. */
  public static String visible(String text) {
    return Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]")
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
  }
}
