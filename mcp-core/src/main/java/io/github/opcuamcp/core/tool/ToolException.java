package io.github.opcuamcp.core.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure that the assistant can act on: what went wrong, and what to do next. Immutable. */
public final class ToolException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String kind;
  private final @Nullable String hint;
  private final @Nullable String statusCode;
  private final ObjectNode details;

  /** See {@link ErrorKind} for the common kinds. */
  public ToolException(String kind, String message) {
    this(kind, message, null, null, JsonNodeFactory.instance.objectNode(), null);
  }

  private ToolException(
      String kind,
      String message,
      @Nullable String hint,
      @Nullable String statusCode,
      ObjectNode details,
      @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
    this.hint = hint;
    this.statusCode = statusCode;
    this.details = details;
  }

  /** Reads "{@code argument} {@code rule}", as in "start must be before end". */
  public static ToolException invalidArgument(String argument, String rule) {
    return new ToolException(ErrorKind.INVALID_ARGUMENT, argument + " " + rule)
        .withDetail("argument", argument);
  }

  public static ToolException denied(String message, String hint) {
    return new ToolException(ErrorKind.DENIED, message).withHint(hint);
  }

  public static ToolException limitExceeded(String message, String hint) {
    return new ToolException(ErrorKind.LIMIT_EXCEEDED, message).withHint(hint);
  }

  public ToolException withHint(String hint) {
    return new ToolException(kind, getMessage(), hint, statusCode, details, getCause());
  }

  /** Adds an OPC UA status by its symbol, such as {@code BadNodeIdUnknown}. */
  public ToolException withStatusCode(String symbol) {
    return new ToolException(kind, getMessage(), hint, symbol, details, getCause());
  }

  public ToolException withDetail(String key, String text) {
    return withDetail(key, TextNode.valueOf(text));
  }

  public ToolException withDetail(String key, JsonNode value) {
    ObjectNode more = details.deepCopy();
    more.set(key, value);
    return new ToolException(kind, getMessage(), hint, statusCode, more, getCause());
  }

  public ToolException withCause(Throwable cause) {
    return new ToolException(kind, getMessage(), hint, statusCode, details, cause);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  public String kind() {
    return kind;
  }

  public boolean is(String kind) {
    return this.kind.equals(kind);
  }

  public Optional<String> hint() {
    return Optional.ofNullable(hint).filter(text -> !text.isEmpty());
  }

  public Optional<String> statusCode() {
    return Optional.ofNullable(statusCode);
  }

  public ObjectNode details() {
    return details.deepCopy();
  }

  /** The error as a reply carries it. */
  public ObjectNode toJson() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("error", true)
            .put("kind", kind)
            .put("message", getMessage());
    hint().ifPresent(text -> json.put("hint", text));
    statusCode().ifPresent(symbol -> json.put("statusCode", symbol));
    if (!details.isEmpty()) {
      json.set("details", details());
    }
    return json;
  }
}
