package io.github.opcuamcp.tia.internal.plc.source;

import io.github.opcuamcp.tia.internal.plc.program.Member;
import io.github.opcuamcp.tia.internal.plc.program.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Parses the declarations of a block or type.
 *
 * <pre>
 * section = VAR… [CONSTANT | RETAIN | NON_RETAIN | DB_SPECIFIC] {member} END_VAR
 * member  = name {"," name} [AT operand] ":" type [":=" value] ";"
 * type    = ARRAY "[" bounds "]" OF type | REF_TO type | STRUCT {member} END_STRUCT | name ["[" length "]"]
 * </pre>
 */
final class DeclarationParser {
  private static final Map<String, String> SECTIONS =
      Map.of(
          "VAR_INPUT",
          "Input",
          "VAR_OUTPUT",
          "Output",
          "VAR_IN_OUT",
          "InOut",
          "VAR",
          "Static",
          "VAR_STAT",
          "Static",
          "VAR_TEMP",
          "Temp",
          "CONST",
          "Constant",
          "VAR_CONSTANT",
          "Constant");
  private static final Map<String, String> ELEMENTARY =
      Stream.of(
              "Void",
              "Bool",
              "Byte",
              "Word",
              "DWord",
              "LWord",
              "SInt",
              "Int",
              "DInt",
              "LInt",
              "USInt",
              "UInt",
              "UDInt",
              "ULInt",
              "Real",
              "LReal",
              "Time",
              "LTime",
              "S5Time",
              "Date",
              "Time_Of_Day",
              "Date_And_Time",
              "Char",
              "WChar",
              "String",
              "WString",
              "Variant",
              "Any",
              "Pointer",
              "Timer",
              "Counter")
          .collect(
              Collectors.toUnmodifiableMap(name -> name.toUpperCase(Locale.ROOT), name -> name));
  private static final Map<String, String> SETTINGS =
      Map.of(
          "s7_setpoint",
          "SetPoint",
          "libversion",
          "Version",
          "s7_hmi_accessible",
          "ExternalAccessible",
          "s7_hmi_visible",
          "ExternalVisible");

  private final TokenCursor in;
  private final UnaryOperator<String> texts;

  DeclarationParser(TokenCursor in, UnaryOperator<String> texts) {
    this.in = in;
    this.texts = texts;
  }

  boolean atSection() {
    return SECTIONS.containsKey(in.peek().key());
  }

  /** An FC has no memory, so its VAR holds temporaries. */
  List<Member> section(boolean hasMemory) {
    String keyword = in.next().key();
    String section =
        in.accept("CONSTANT")
            ? "Constant"
            : keyword.equals("VAR") && !hasMemory ? "Temp" : SECTIONS.getOrDefault(keyword, "");
    String remanence = in.accept("RETAIN") ? "Retain" : in.accept("DB_SPECIFIC") ? "SetInIDB" : "";
    in.accept("NON_RETAIN");
    return members(section, remanence, keyword.equals("CONST") ? "END_CONST" : "END_VAR");
  }

  /** Up to that keyword, or with an empty one to the end of the file. */
  List<Member> members(String section, String remanence, String end) {
    in.enter();
    List<Member> members = new ArrayList<>();
    while (!(end.isEmpty() ? in.at(Token.Type.END) : in.accept(end))) {
      if (!in.accept(";")) {
        member(section, remanence, members);
      }
    }
    in.leave();
    return members;
  }

  private void member(String section, String remanence, List<Member> members) {
    Map<String, String> pragmas = in.pragmas();
    List<String> names = new ArrayList<>(1);
    do {
      names.add(in.at(Token.Type.LOCAL) ? in.next().text() : in.name());
    } while (in.accept(","));
    pragmas.putAll(in.pragmas());
    if (in.accept("AT")) {
      pragmas.put("At", upTo(":"));
    }
    String type = "";
    if (!section.equals("Constant") || !in.at(":=")) {
      in.expect(":");
      type = type();
    }
    String comment = in.trailingComment();
    List<Member> children =
        type.endsWith("Struct") && in.last().is("STRUCT")
            ? members(section, "", "END_STRUCT")
            : List.of();
    String value = in.accept(":=") ? upTo(";") : "";
    if (!in.accept(";") && !in.last().is("END_STRUCT")) {
      throw in.expected(";");
    }
    String id = pragmas.remove("S7_MLC");
    comment = id != null ? texts.apply(id) : comment.isEmpty() ? in.trailingComment() : comment;
    pragmas.remove("InstructionName");
    Map<String, String> settings =
        pragmas.isEmpty() && remanence.isEmpty() ? Map.of() : settings(pragmas, remanence);
    if (names.size() > 1
        && !children.isEmpty()
        && children.stream().anyMatch(child -> !child.children().isEmpty())) {
      throw in.error(
          in.last(), "several names share a nested structure; declare each by itself", true);
    }
    for (String name : names) {
      members.add(new Member(name, section, type, value, comment, settings, children));
    }
  }

  private static Map<String, String> settings(Map<String, String> pragmas, String remanence) {
    Map<String, String> settings = new LinkedHashMap<>();
    if (!remanence.isEmpty()) {
      settings.put("Remanence", remanence);
    }
    pragmas.forEach(
        (key, value) ->
            settings.put(
                SETTINGS.getOrDefault(Names.key(key), key),
                value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")
                    ? Names.key(value)
                    : value));
    return settings;
  }

  /** As SimaticML spells it. The members of a structure are left to the caller. */
  String type() {
    var prefix = new StringBuilder();
    while (in.at("ARRAY") || in.at("REF_TO")) {
      if (in.next().is("REF_TO")) {
        prefix.append("REF_TO ");
      } else {
        in.expect("[");
        prefix
            .append("Array[")
            .append(upTo("]").replaceAll("\\s*\\.\\.\\s*", ".."))
            .append("] of ");
        in.expect("]");
        in.expect("OF");
      }
    }
    if (in.accept("STRUCT")) {
      return prefix + "Struct";
    } else if (!in.peek().isName()) {
      throw in.expected("a type");
    }
    Token name = in.next();
    boolean own = name.type() == Token.Type.QUOTED;
    while (in.accept(".")) {
      own = true;
      name = in.next();
    }
    if (name.key().matches("UDT|S?FB") && in.at(Token.Type.LITERAL)) {
      return prefix + Names.quoted(name.key() + in.next().text());
    } else if (own) {
      return prefix + Names.quoted(name.text());
    }
    prefix.append(ELEMENTARY.getOrDefault(name.key(), name.text()));
    if (in.accept("[")) {
      prefix.append('[').append(upTo("]")).append(']');
      in.expect("]");
    }
    return prefix.toString();
  }

  /** The text of a value or of bounds, up to that sign outside brackets. */
  String upTo(String end) {
    Token first = in.peek();
    for (int depth = 0; depth > 0 || !in.at(end); ) {
      if (in.at(Token.Type.END)
          || in.at(";")
          || in.at("END_VAR")
          || in.at("END_STRUCT")
          || in.at("END_DATA_BLOCK")
          || (in.at(":") && depth == 0)) {
        throw in.expected(depth > 0 ? "a closing bracket" : end);
      }
      Token token = in.next();
      depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
    }
    return in.spelled(first);
  }
}
