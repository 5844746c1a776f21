package io.github.opcuamcp.tia.internal.plc.program;

import io.github.opcuamcp.tia.internal.plc.program.Expr.*;
import org.jspecify.annotations.Nullable;

/** Builds and spells expressions. */
public final class Logic {
  /** Why an edge is unknown. */
  public static final String EDGE = "an edge lasts one cycle";

  /** Why the statements of a loop are unknown. */
  public static final String IN_LOOP = "it is in a loop";

  private static final int LONGEST = 600;
  private static final int DEEPEST = 200;

  private Logic() {}

  public static boolean isTrue(Expr value) {
    return Literal.TRUE.equals(value);
  }

  public static boolean isFalse(Expr value) {
    return Literal.FALSE.equals(value);
  }

  public static Expr and(Expr left, Expr right) {
    return isTrue(left) || isFalse(right)
        ? right
        : isTrue(right) || isFalse(left) ? left : new Binary("AND", left, right);
  }

  public static Expr or(Expr left, Expr right) {
    return isFalse(left) ? right : isFalse(right) ? left : new Binary("OR", left, right);
  }

  public static Expr not(Expr value) {
    return isTrue(value)
        ? Literal.FALSE
        : isFalse(value) ? Literal.TRUE : value instanceof Not not ? not.operand() : new Not(value);
  }

  /** A change of a signal, which is certainly absent while the signal has its old level. */
  public static Expr edge(Expr signal, boolean rising) {
    return and(
        rising ? signal : not(signal), Unknown.of(rising ? "RISING_EDGE" : "FALLING_EDGE", EDGE));
  }

  /** True for the guard of a statement that may run several times, with other values each time. */
  public static boolean repeats(Expr guard) {
    Expr last =
        guard instanceof Binary binary && binary.operator().equals("AND") ? binary.right() : guard;
    return last instanceof Unknown unknown && unknown.reason().equals(IN_LOOP);
  }

  /** As SCL, with all mixed operators bracketed. A very long one ends with an ellipsis. */
  public static String text(Expr value) {
    var out = new StringBuilder();
    write(value, null, out, 0);
    return out.length() > LONGEST ? out + " …" : out.toString();
  }

  private static void write(Expr value, @Nullable String outer, StringBuilder out, int depth) {
    if (out.length() > LONGEST) {
      return;
    } else if (depth > DEEPEST) {
      out.append('…');
    } else if (value instanceof Literal literal) {
      out.append(literal.text());
    } else if (value instanceof Ref ref) {
      out.append(ref.shown());
    } else if (value instanceof Unknown unknown) {
      out.append(unknown.text());
    } else if (value instanceof Not not) {
      write(not.operand(), "NOT", out.append("NOT "), depth + 1);
    } else if (value instanceof Binary binary) {
      String operator = binary.operator();
      boolean bare =
          outer == null || (outer.equals(operator) && (outer.equals("AND") || outer.equals("OR")));
      write(binary.left(), operator, out.append(bare ? "" : "("), depth + 1);
      if (out.length() <= LONGEST) {
        write(binary.right(), operator, out.append(' ').append(operator).append(' '), depth + 1);
        out.append(bare ? "" : ")");
      }
    }
  }
}
