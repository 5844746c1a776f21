package io.github.opcuamcp.history.internal.formula;

import java.util.List;
import java.util.stream.Stream;

/**
 * A part of a formula. Its value is a number, 1 or 0 for a condition, and NaN where it is unknown.
 */
sealed interface Term {
  /** The value, given those of the formula's operands. */
  double of(double[] operands);

  default boolean isCondition() {
    return false;
  }

  default List<Term> parts() {
    return List.of();
  }

  /** This and all that it is made of. */
  default Stream<Term> all() {
    return Stream.concat(Stream.of(this), parts().stream().flatMap(Term::all));
  }

  record Constant(double value) implements Term {
    @Override
    public double of(double[] operands) {
      return value;
    }
  }

  record Input(int index, boolean isCondition) implements Term {
    @Override
    public double of(double[] operands) {
      return operands[index];
    }
  }

  record Applied(Operation operation, List<Term> parts) implements Term {
    @Override
    public double of(double[] operands) {
      double a = parts.get(0).of(operands);
      if (operation == Operation.IF) {
        return Double.isNaN(a) ? a : parts.get(a != 0 ? 1 : 2).of(operands);
      }
      double b = parts.size() > 1 ? parts.get(1).of(operands) : 0;
      double result = Double.isNaN(a) || Double.isNaN(b) ? Double.NaN : operation.apply(a, b);
      return Double.isFinite(result) ? result : Double.NaN;
    }

    @Override
    public boolean isCondition() {
      return operation == Operation.IF
          ? parts.get(1).isCondition() && parts.get(2).isCondition()
          : operation.compareTo(Operation.LESS) >= 0;
    }

    /** What changes its sign where this jumps or bends; NaN if it does neither. */
    double edge(double[] operands) {
      return switch (operation) {
        case ABS -> parts.get(0).of(operands);
        case MIN, MAX, LESS, AT_MOST, MORE, AT_LEAST ->
            parts.get(0).of(operands) - parts.get(1).of(operands);
        default -> Double.NaN;
      };
    }
  }

  /** Those from {@code LESS} on give a condition. */
  enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    NEGATE,
    ABS,
    SQRT,
    MIN,
    MAX,
    IF,
    LESS,
    AT_MOST,
    MORE,
    AT_LEAST,
    EQUAL,
    UNEQUAL,
    AND,
    OR,
    NOT;

    double apply(double a, double b) {
      return switch (this) {
        case ADD -> a + b;
        case SUBTRACT -> a - b;
        case MULTIPLY -> a * b;
        case DIVIDE -> a / b;
        case NEGATE -> 0 - a;
        case ABS -> Math.abs(a);
        case SQRT -> Math.sqrt(a);
        case MIN -> Math.min(a, b);
        case MAX -> Math.max(a, b);
        case IF -> throw new IllegalStateException("It takes three");
        case LESS -> a < b ? 1 : 0;
        case AT_MOST -> a <= b ? 1 : 0;
        case MORE -> a > b ? 1 : 0;
        case AT_LEAST -> a >= b ? 1 : 0;
        case EQUAL -> a == b ? 1 : 0;
        case UNEQUAL -> a != b ? 1 : 0;
        case AND -> (a != 0 && b != 0) ? 1 : 0;
        case OR -> (a != 0 || b != 0) ? 1 : 0;
        case NOT -> a == 0 ? 1 : 0;
      };
    }
  }
}
