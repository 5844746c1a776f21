package io.github.opcuamcp.tia.internal.plc.analysis;

import static java.util.Objects.requireNonNullElse;

import io.github.opcuamcp.tia.internal.plc.program.Names;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The bits from {@code first} to before {@code end} of the inputs, outputs or memory. */
record Bits(char area, long first, long end) {
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?i)%([IEQAM])([XBWD]?)([0-9]{1,9})(?:\\.([0-7]))?(?::P)?(?: (\\w+) ([0-9]{1,9}))?");
  private static final Map<String, Integer> WIDTHS =
      Map.of("B", 8, "W", 16, "D", 32, "BOOL", 1, "BYTE", 8, "CHAR", 8, "WORD", 16, "INT", 16);

  /** Of an address, or of a pointer with its length, such as %M10.0 BYTE 8. */
  static Optional<Bits> of(String address) {
    if (!Names.isAbsolute(address)) {
      return Optional.empty();
    }
    Matcher matcher = ADDRESS.matcher(address.toUpperCase(Locale.ROOT));
    if (!matcher.matches()) {
      return Optional.empty();
    }
    long first =
        8 * Long.parseLong(matcher.group(3))
            + Long.parseLong(requireNonNullElse(matcher.group(4), "0"));
    long width =
        matcher.group(5) == null
            ? WIDTHS.getOrDefault(matcher.group(2), 1)
            : WIDTHS.getOrDefault(matcher.group(5), 32) * Long.parseLong(matcher.group(6));
    // E and A are the German mnemonics.
    return Optional.of(
        new Bits(
            matcher.group(1).replace('E', 'I').replace('A', 'Q').charAt(0), first, first + width));
  }

  Bits withSize(long size) {
    return new Bits(area, first, first + size);
  }

  boolean overlaps(Bits other) {
    return area == other.area && first < other.end && other.first < end;
  }
}
