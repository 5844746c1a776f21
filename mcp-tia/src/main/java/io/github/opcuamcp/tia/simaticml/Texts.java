package io.github.opcuamcp.tia.simaticml;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Titles, comments and names, as they are shown. */
final class Texts {
  private static final int LONGEST_JOINED = 1000;
  private static final Pattern IDENTIFIER = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
  private static final Pattern LINE_BREAK = Pattern.compile("\\R");

  private Texts() {}

  /** A comment or title in all its languages, which are named only if there are several. */
  static String of(Element holder) {
    List<Map.Entry<String, String>> texts = new ArrayList<>();
    holder.walk(
        element -> {
          if (element.is("MultilingualTextItem")) {
            texts.add(Map.entry(element.property("Culture"), element.property("Text")));
          } else if (element.is("MultiLanguageText")) {
            texts.add(Map.entry(element.attribute("Lang"), element.text()));
          }
        });
    texts.removeIf(text -> text.getValue().isEmpty());
    return texts.stream().map(Map.Entry::getValue).distinct().count() == 1
        ? texts.get(0).getValue()
        : texts.stream()
            .map(text -> "[" + text.getKey() + "] " + text.getValue())
            .collect(joining(" "));
  }

  /** Starts every row with //, so that a comment cannot pass for code. */
  static String asComment(String text) {
    return "// " + LINE_BREAK.matcher(text).replaceAll("\n// ");
  }

  /** Writes line breaks as SCL escapes them. */
  static String oneLine(String text) {
    return text.replace("\n", "$L").replace("\r", "$R");
  }

  static String quoted(String name) {
    return '"' + oneLine(name.replace("$", "$$").replace("\"", "$\"")) + '"';
  }

  /** A name, quoted only if SCL would need that. */
  static String name(String name) {
    return IDENTIFIER.matcher(name).matches() ? name : quoted(name);
  }

  /** Settings in braces after a blank, or nothing. */
  static String settings(Map<String, String> settings) {
    return settings.isEmpty()
        ? ""
        : settings.entrySet().stream()
            .map(setting -> setting.getKey() + "=" + oneLine(setting.getValue()))
            .collect(joining(", ", " {", "}"));
  }

  /** Adds a value, and keeps both if the key repeats. */
  static void add(Map<String, String> values, String key, String value) {
    if (!value.isEmpty()) {
      // Joining without end would take quadratic time, so a long value continues under a new key.
      boolean full = values.getOrDefault(key, "").length() > LONGEST_JOINED;
      values.merge(
          full ? key + " " + values.size() : key, value, (first, second) -> first + " " + second);
    }
  }
}
