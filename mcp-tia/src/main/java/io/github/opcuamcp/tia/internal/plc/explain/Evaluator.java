package io.github.opcuamcp.tia.internal.plc.explain;

import io.github.opcuamcp.tia.internal.plc.explain.Term.*;
import io.github.opcuamcp.tia.internal.plc.explain.Term.Operand;
import io.github.opcuamcp.tia.internal.plc.explain.Term.Test;
import io.github.opcuamcp.tia.internal.plc.program.Member;
import java.util.IdentityHashMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Evaluates terms in three-valued logic, where null is unknown. */
final class Evaluator {
  private final ControllerValues snapshot;
  private final IdentityHashMap<Term, Optional<Object>> done = new IdentityHashMap<>();

  Evaluator(ControllerValues snapshot) {
    this.snapshot = snapshot;
  }

  @Nullable Object value(Term term) {
    Optional<Object> value = done.get(term);
    if (value == null) {
      value = Optional.ofNullable(compute(term));
      done.put(term, value);
    }
    return value.orElse(null);
  }

  @Nullable Boolean bool(Term term) {
    return value(term) instanceof Boolean bool ? bool : null;
  }

  private @Nullable Object compute(Term term) {
    if (term instanceof Constant constant) {
      return constant.value();
    } else if (term instanceof Negation negation) {
      Boolean operand = bool(negation.operand());
      return operand == null ? null : (Object) !operand;
    } else if (term instanceof Test test) {
      return Values.compare(test.operator(), value(test.left()), value(test.right()));
    } else if (term instanceof Junction junction) {
      return join(junction.operator(), bool(junction.left()), bool(junction.right()));
    } else if (term instanceof Operand operand) {
      // What the controller shows beats what the files compute.
      Object live = operand.moment() == Moment.BETWEEN ? null : live(operand);
      return live != null || operand.moment() == Moment.BEFORE_ALL ? live : computed(operand);
    }
    return null;
  }

  private static @Nullable Boolean join(
      String operator, @Nullable Boolean left, @Nullable Boolean right) {
    if (operator.equals("XOR")) {
      return (left == null || right == null) ? null : (Boolean) !left.equals(right);
    }
    Boolean decisive = operator.equals("OR");
    return (decisive.equals(left) || decisive.equals(right))
        ? decisive
        : left == null ? null : right;
  }

  @Nullable Object live(Operand operand) {
    return snapshot.values().get(operand.node());
  }

  /** What its writes make of the value that the controller shows. */
  @Nullable Object computed(Operand operand) {
    Object value = live(operand);
    for (Assignment assignment : operand.assignments()) {
      Boolean guard = bool(assignment.guard());
      Object written = written(operand, assignment);
      if (guard == null ? !same(written, value) : guard) {
        value = guard == null ? null : written;
      }
    }
    return value;
  }

  @Nullable Object written(Operand operand, Assignment assignment) {
    Object value = value(assignment.value());
    Member member = operand.member();
    boolean isBool =
        live(operand) instanceof Boolean || (member != null && member.elementType().equals("Bool"));
    return isBool
        ? Values.asBool(value)
        : Values.stored(value, member == null ? "" : member.elementType());
  }

  static boolean same(@Nullable Object left, @Nullable Object right) {
    return Boolean.TRUE.equals(Values.compare("=", left, right));
  }

  /** Why the controller gave no value. */
  String refusal(Operand operand) {
    return operand.hidden().isEmpty()
        ? snapshot.refusals().getOrDefault(operand.node(), "it is written again later in the cycle")
        : operand.hidden();
  }
}
