package io.github.opcuamcp.tia.simaticml;

import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.SnakeCase;
import org.jspecify.annotations.Nullable;

/**
 * One located change from the left export to the right.
 *
 * @param location such as {@code network 1: pin StartLine of "Line" "Line_DB"}. Networks and lines
 *     have their number on the right, unless they were removed
 * @param before null for something that was added
 * @param after null for something that was removed
 */
public record Difference(
    String location,
    @Doc("Only comment and format leave the program as it was.") Difference.Kind kind,
    @Doc("Null if it was added.") @Nullable String before,
    @Doc("Null if it was removed.") @Nullable String after) {
  /** What a change touches. */
  @SnakeCase
  public enum Kind {
    /** Code: networks, parts, operands, wires and source. */
    LOGIC,
    /** Declarations: members, tags and constants, with their types, addresses and values. */
    INTERFACE,
    /** An object's name, number, language or another setting. */
    PROPERTY,
    /** Titles, comments and the layout of source. */
    COMMENT,
    /** The TIA Portal version or the export's options. */
    FORMAT
  }

  /** Empty text stands for nothing. */
  static Difference of(String location, Kind kind, String before, String after) {
    return new Difference(
        location, kind, before.isEmpty() ? null : before, after.isEmpty() ? null : after);
  }

  /** With each side cut to about that many characters, and a mark where it was cut. */
  Difference shortened(int characters) {
    return new Difference(
        location, kind, shortened(before, characters), shortened(after, characters));
  }

  private static @Nullable String shortened(@Nullable String text, int characters) {
    if (text == null || text.length() <= characters) {
      return text;
    }
    int end =
        characters > 0 && Character.isHighSurrogate(text.charAt(characters - 1))
            ? characters - 1
            : characters;
    return text.substring(0, end)
        + " <<"
        + (text.length() - end)
        + " more characters; tia_xml_show has them all>>";
  }

  /** The change as a sentence: "network 1: pin StartLine ... was Start, now Stop". */
  public String describe() {
    if (before == null || after == null) {
      return location + (before == null ? " added: " + after : " removed: " + before);
    }
    return location + " was " + before + ", now " + after;
  }
}
