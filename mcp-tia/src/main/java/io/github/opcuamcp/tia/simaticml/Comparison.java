package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.tool.SnakeCase;
import java.util.List;

/**
 * How two exports differ.
 *
 * @param changes in the order of the files; empty exactly if the verdict is equal
 * @param notes what limits or explains the verdict, such as know-how protection
 */
public record Comparison(Comparison.Verdict verdict, List<Difference> changes, List<String> notes) {
  /** Whether the canonical forms are the same. */
  @SnakeCase
  public enum Verdict {
    EQUAL,
    DIFFERENT
  }

  public Comparison {
    changes = List.copyOf(changes);
    notes = List.copyOf(notes);
  }

  /** With each side of a change cut to about that many characters, at least 100, and marked so. */
  public Comparison shortened(int characters) {
    return new Comparison(
        verdict,
        changes.stream().map(change -> change.shortened(Math.max(100, characters))).toList(),
        notes);
  }

  public boolean isEqual() {
    return verdict == Verdict.EQUAL;
  }
}
