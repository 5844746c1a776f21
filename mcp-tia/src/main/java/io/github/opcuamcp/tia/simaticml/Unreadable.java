package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;

/** Why a document is refused, in words that read on from the document's name. */
final class Unreadable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String kind;
  private final String hint;

  private Unreadable(String kind, String problem, String hint) {
    super(problem);
    this.kind = kind;
    this.hint = hint;
  }

  static Unreadable invalid(String problem, String hint) {
    return new Unreadable(ErrorKind.INVALID_ARGUMENT, problem, hint);
  }

  static Unreadable pastLimit(String problem) {
    return new Unreadable(
        ErrorKind.LIMIT_EXCEEDED, problem, "Export one block, type or tag table to each file.");
  }

  ToolException about(String source) {
    return new ToolException(kind, Texts.oneLine(source + " " + getMessage()) + ".")
        .withHint(hint)
        .withCause(this);
  }
}
