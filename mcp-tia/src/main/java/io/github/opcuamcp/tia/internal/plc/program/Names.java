package io.github.opcuamcp.tia.internal.plc.program;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How TIA Portal spells and compares names. */
public final class Names {
  private Names() {}

  /** Names do not differ by letter case. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static String quoted(String name) {
    return '"' + name + '"';
  }

  /** Quoted only if SCL would need that. */
  public static String plain(String name) {
    for (int i = 0; i < name.length(); i++) {
      char letter = name.charAt(i);
      if (letter != '_'
          && !(i == 0 ? Character.isLetter(letter) : Character.isLetterOrDigit(letter))) {
        return quoted(name);
      }
    }
    return name;
  }

  public static boolean isIndex(String part) {
    return part.startsWith("[");
  }

  /** True for an absolute address, or a slice such as %X3. */
  public static boolean isAbsolute(String part) {
    return part.startsWith("%");
  }

  public static String shown(boolean local, List<String> path) {
    String root = path.get(0);
    var out = new StringBuilder(local ? "#" + plain(root) : isAbsolute(root) ? root : quoted(root));
    for (String part : path.subList(1, path.size())) {
      out.append(isIndex(part) ? part : "." + (isAbsolute(part) ? part : plain(part)));
    }
    return out.toString();
  }

  public static List<String> concat(List<String> first, List<String> second) {
    List<String> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  /** True if one path is the other or lies within it, or may, by an index that varies. */
  public static boolean overlap(List<String> left, List<String> right) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      String one = left.get(i);
      String other = right.get(i);
      boolean varies =
          isIndex(one)
              && isIndex(other)
              && (one.equals(Expr.Ref.ANY_INDEX) || other.equals(Expr.Ref.ANY_INDEX));
      // A bit lies within a byte or word of the same variable, whose number differs.
      boolean slices =
          i > 0 && isAbsolute(one) && isAbsolute(other) && !one.regionMatches(true, 0, other, 0, 2);
      if (!varies && !slices && !one.equalsIgnoreCase(other)) {
        return false;
      }
    }
    return true;
  }
}
