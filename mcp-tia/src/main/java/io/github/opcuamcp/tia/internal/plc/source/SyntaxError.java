package io.github.opcuamcp.tia.internal.plc.source;

/** Why a source cannot be read, and where. */
public final class SyntaxError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean pastLimit;

  SyntaxError(int line, int column, String problem, boolean pastLimit) {
    super("line " + line + ", column " + column + ": " + problem);
    this.pastLimit = pastLimit;
  }

  /** True if the source may be right, but is larger or deeper than what is read. */
  public boolean isPastLimit() {
    return pastLimit;
  }
}
