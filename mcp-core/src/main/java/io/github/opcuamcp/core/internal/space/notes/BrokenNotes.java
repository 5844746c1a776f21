package io.github.opcuamcp.core.internal.space.notes;

/** A fault in the notes, with its place. */
final class BrokenNotes extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** From 1, or 0 for the whole file. */
  final int line;

  BrokenNotes(int line, String fault) {
    super(fault);
    this.line = line;
  }
}
