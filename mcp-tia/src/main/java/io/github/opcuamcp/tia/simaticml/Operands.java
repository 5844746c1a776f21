package io.github.opcuamcp.tia.simaticml;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Spells constants and absolute addresses as TIA Portal does. */
final class Operands {
  private static final Pattern WHOLE = Pattern.compile("[-+]?[0-9_]+");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?[0-9_]+\\.[0-9_]+([eE][-+]?[0-9]+)?");
  private static final Map<String, String> AREAS =
      Map.of(
          "Input",
          "I",
          "Output",
          "Q",
          "Memory",
          "M",
          "PeripheryInput",
          "I",
          "PeripheryOutput",
          "Q",
          "Local",
          "L",
          "DB",
          "DB",
          "DI",
          "DI");
  private static final Map<String, String> NUMBERED =
      Map.of("Timer", "T", "Counter", "C", "FB", "FB", "FC", "FC");

  private Operands() {}

  /** A literal shows its type, unless that is the one which its spelling and place suggest. */
  static String constant(Element constant, String scope, boolean isIndex) {
    String name = constant.attribute("Name");
    if (scope.equals("NamedValueConstant") && !name.isEmpty()) {
      return Texts.oneLine(name); // Already in its source form, Type#Value.
    } else if (!name.isEmpty()) {
      return scope.startsWith("Local") ? "#" + Texts.name(name) : Texts.quoted(name);
    }
    String value = Texts.oneLine(constant.child("ConstantValue").text());
    Element type = constant.child("ConstantType");
    boolean obvious =
        switch (type.text()) {
          case "" -> true;
          case "Bool" -> value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false");
          case "Int" -> !isIndex && WHOLE.matcher(value).matches();
          case "DInt" -> isIndex && WHOLE.matcher(value).matches();
          case "Real" -> DECIMAL.matcher(value).matches();
          default -> false;
        };
    return obvious || type.isInformative() ? value : Texts.oneLine(type.text()) + "#" + value;
  }

  /** Such as %I0.1, %MW20 or %DB5.DBX0.0. */
  static String address(Element address) {
    String area = address.attribute("Area");
    String offset = address.attribute("BitOffset");
    String block = address.attribute("BlockNumber");
    String type = address.attribute("Type");
    if (NUMBERED.containsKey(area) && (offset.isEmpty() || block.isEmpty())) {
      return "%" + NUMBERED.get(area) + block + offset;
    } else if (area.equals("DB") && offset.isEmpty()) {
      return "%DB" + block;
    } else if (area.matches("D[BI]") && block.isEmpty() && type.matches("Block_DB|")) {
      return "%" + area + offset; // Where a whole DB is meant, BitOffset holds its number.
    }
    String prefix = AREAS.get(area);
    String width = width(type).orElse(null);
    if (prefix == null || width == null || !offset.matches("[0-9]{1,9}")) {
      return "ADDRESS" + Texts.settings(address.attributes());
    }
    int bits = Integer.parseInt(offset);
    return "%"
        + (block.isEmpty() ? "" : "DB" + block + ".")
        + prefix
        + (width.isEmpty() && prefix.length() == 2 ? "X" : width)
        + bits / 8
        + (width.isEmpty() || bits % 8 != 0 ? "." + bits % 8 : "")
        + (area.startsWith("Periphery") ? ":P" : "");
  }

  /** The letter that an address has for a data type or a width. */
  private static Optional<String> width(String type) {
    return Optional.ofNullable(
        switch (type) {
          case "Bool", "Bit" -> "";
          case "Byte", "Char", "SInt", "USInt" -> "B";
          case "Word", "Int", "UInt", "S5Time", "Date", "WChar" -> "W";
          case "DWord", "Double", "DInt", "UDInt", "Real", "Time", "Time_Of_Day" -> "D";
          default -> null;
        });
  }

  /** The data type of an address whose spelling does not tell it, as a setting; else nothing. */
  static String typeOf(Element address) {
    String type = address.attribute("Type");
    return width(type).isEmpty() || type.matches("Bool|Bit|Byte|D?Word|Double")
        ? ""
        : Texts.settings(Map.of("Type", type));
  }

  /** STL's register- or memory-indirect address, such as MW[AR1,P#2.0]. */
  static String indirect(Element indirect) {
    String area = indirect.attribute("Area");
    String width = indirect.attribute("Width");
    String offset = indirect.attribute("BitOffset");
    List<String> parts = new ArrayList<>(List.of(indirect.attribute("Register")));
    parts.add(
        offset.matches("[0-9]{1,9}")
            ? "P#" + Integer.parseInt(offset) / 8 + "." + Integer.parseInt(offset) % 8
            : offset);
    indirect.children("Access").forEach(access -> parts.add(SourceText.operand(access)));
    parts.removeIf(String::isEmpty);
    return (area.startsWith("Periphery") ? "P" : "")
        + AREAS.getOrDefault(area, area)
        + width(width).orElse(width)
        + "["
        + String.join(",", parts)
        + "]";
  }
}
