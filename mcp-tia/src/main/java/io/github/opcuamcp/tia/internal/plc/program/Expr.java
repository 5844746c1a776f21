package io.github.opcuamcp.tia.internal.plc.program;

import java.util.List;

/** A value in a program. Branches of a network share their objects, so compare by identity. */
public sealed interface Expr {
  /** A constant, as it is spelled. */
  record Literal(String text) implements Expr {
    public static final Literal TRUE = new Literal("TRUE");
    public static final Literal FALSE = new Literal("FALSE");

    public static Literal of(String text) {
      String bare = text.regionMatches(true, 0, "BOOL#", 0, 5) ? text.substring(5) : text;
      return bare.equalsIgnoreCase("TRUE")
          ? TRUE
          : bare.equalsIgnoreCase("FALSE") ? FALSE : new Literal(text);
    }
  }

  /**
   * An operand.
   *
   * @param path names, indexes such as {@code [1,2]} and slices such as {@code %X3}, outermost
   *     first
   * @param at how many statements of its block run before it is read
   */
  record Ref(boolean local, List<String> path, String shown, int at) implements Expr {
    /** An index that is only known when the program runs. */
    public static final String ANY_INDEX = "[?]";

    public String root() {
      return path.get(0);
    }

    /** True for the result of a function within an expression, which no one declared. */
    public boolean isSynthetic() {
      return local && root().startsWith("$");
    }

    public Ref readAt(int position) {
      return new Ref(local, path, shown, position);
    }

    public Ref member(String name) {
      return new Ref(local, Names.concat(path, List.of(name)), shown + "." + Names.plain(name), at);
    }
  }

  record Not(Expr operand) implements Expr {}

  /**
   * AND, OR, XOR, a comparison or arithmetic, with SCL's operator. STL's comparisons add I, D or R.
   */
  record Binary(String operator, Expr left, Expr right) implements Expr {}

  /** What cannot be worked out from a snapshot of values, and what it depends on. */
  record Unknown(String text, String reason, List<Expr> inputs) implements Expr {
    public static Unknown of(String text, String reason, Expr... inputs) {
      return new Unknown(text, reason, List.of(inputs));
    }
  }
}
