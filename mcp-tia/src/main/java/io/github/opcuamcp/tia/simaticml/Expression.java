package io.github.opcuamcp.tia.simaticml;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A boolean expression or operand as text.
 *
 * @param operator the outermost binary operator; empty if none needs brackets
 */
record Expression(String text, String operator) {
  private static final Pattern TEMPORARY = Pattern.compile("\\$[0-9]+");

  static final Expression POWER = atom("TRUE");
  static final Expression OPEN = atom("OPEN");

  static Expression atom(String text) {
    return new Expression(text, "");
  }

  /** Brackets all mixed operators, so that no reader needs to know their precedence. */
  static Expression join(String operator, List<Expression> terms) {
    return terms.size() == 1
        ? terms.get(0)
        : new Expression(
            terms.stream()
                .map(term -> term.operator.equals(operator) ? term.text : term.bracketed())
                .collect(joining(" " + operator + " ")),
            operator);
  }

  /** True for a value that no later statement can change. */
  boolean isSettled() {
    return equals(POWER) || TEMPORARY.matcher(text).matches();
  }

  String bracketed() {
    return operator.isEmpty() ? text : "(" + text + ")";
  }

  Expression negatedIf(boolean negated) {
    return negated ? atom("NOT " + bracketed()) : this;
  }

  /** This power flow, passed through one more condition. */
  Expression and(Expression condition) {
    return equals(POWER) ? condition : join("AND", List.of(this, condition));
  }
}
