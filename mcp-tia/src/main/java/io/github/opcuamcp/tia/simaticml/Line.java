package io.github.opcuamcp.tia.simaticml;

import java.util.Map;

/**
 * One statement or source line of a network.
 *
 * @param text as it is shown; a long call takes several rows
 * @param code the same without comments and layout; empty for a comment
 * @param place where it is, such as "line 12"; may be empty
 * @param callee for a box or call, what is called; else empty
 * @param pins for a box or call, what each connected pin has
 */
record Line(String text, String code, String place, String callee, Map<String, String> pins) {
  static Line of(String text, String code, String place) {
    return new Line(text, code, place, "", Map.of());
  }

  static Line statement(String text) {
    return of(text, text, "");
  }

  static Line comment(String text) {
    return of(Texts.asComment(text), "", "");
  }

  Line within(String outer, String indent) {
    return new Line(indent + text.replace("\n", "\n" + indent), code, outer, callee, pins);
  }
}
