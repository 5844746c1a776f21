package io.github.opcuamcp.tia.internal.plc.explain;

import io.github.opcuamcp.tia.internal.plc.analysis.Cycle;
import io.github.opcuamcp.tia.internal.plc.program.Member;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The logic behind a symbol, with every operand resolved. Terms are shared, so compare by identity.
 */
sealed interface Term {
  /** With a reason if the constant is itself a finding, as for a block that is never called. */
  record Constant(Object value, String reason) implements Term {}

  record Negation(Term operand) implements Term {}

  /** AND, OR, XOR or WITHIN. */
  record Junction(String operator, Term left, Term right) implements Term {
    /** An AND whose left side says that a block runs, which the right side takes for granted. */
    static final String WITHIN = "WITHIN";
  }

  record Test(String operator, Term left, Term right, String text) implements Term {}

  record Opaque(String text, String reason, List<Term> inputs) implements Term {}

  /** While the guard holds, the variable takes the value. */
  record Assignment(Term guard, Term value, Cycle.Event event) {}

  /** Which of the cycle's writes of a variable come before the place that reads it. */
  enum Moment {
    /** All, so the controller shows the value that was read. */
    AFTER_ALL,
    /** None, so it has the value of the last cycle, which the controller shows too. */
    BEFORE_ALL,
    /** Some, so the controller shows another value. */
    BETWEEN
  }

  /**
   * A variable at one moment of the cycle.
   *
   * @param node its path on the controller; empty if it has none, for the reason in {@code hidden}
   * @param assignments those that lead to its value, in order
   * @param held true where a variable feeds itself, as in a self-holding contact
   */
  record Operand(
      String name,
      List<String> node,
      String hidden,
      @Nullable Member member,
      Moment moment,
      List<Assignment> assignments,
      boolean held)
      implements Term {}
}
