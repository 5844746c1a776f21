package io.github.opcuamcp.history.internal.formula;

import java.util.List;
import java.util.Optional;

/**
 * A signal in a formula, and what is taken of it.
 *
 * @param column where its brace stands, from 1
 * @param member the indexes and field names after it
 * @param equalTo a label or a text; the operand is then the condition that it has this value
 */
record Operand(
    int column,
    String name,
    Optional<String> session,
    List<String> member,
    boolean total,
    Optional<Integer> bit,
    Optional<String> equalTo) {
  boolean isPlain() {
    return !total && bit.isEmpty() && equalTo.isEmpty();
  }

  Operand totalled() {
    return new Operand(column, name, session, member, true, bit, equalTo);
  }

  Operand withBit(int number) {
    return new Operand(column, name, session, member, total, Optional.of(number), equalTo);
  }

  Operand comparedWith(String text) {
    return new Operand(column, name, session, member, total, bit, Optional.of(text));
  }
}
