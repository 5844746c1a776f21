package io.github.opcuamcp.core.internal.tools.read;

import io.github.opcuamcp.core.tool.ToolException;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;

/** A status word, bit by bit. */
record Bits(Optional<String> hex, List<Integer> set) {
  /** The indexes of a {@code part} of an array would not be those of the variable. */
  static Bits of(Variant value, boolean part) {
    if (value.value() instanceof Boolean[] flags && !part) {
      return new Bits(
          Optional.empty(),
          IntStream.range(0, flags.length).filter(i -> flags[i]).boxed().toList());
    }
    int width =
        switch (value.getDataType().orElse(OpcUaDataType.Variant)) {
          case SByte, Byte -> 8;
          case Int16, UInt16 -> 16;
          case Int32, UInt32 -> 32;
          case Int64, UInt64 -> 64;
          default -> 0;
        };
    Object word =
        value.value() instanceof Object[] items && items.length == 1 ? items[0] : value.value();
    if (width == 0 || !(word instanceof Number number)) {
      throw ToolException.invalidArgument(
              "bits", "needs one integer or a whole array of Booleans, and this value is neither")
          .withHint("Leave bits out, or pick one integer of an array with indexRange.");
    }
    long pattern = number.longValue() & (-1L >>> (64 - width));
    return new Bits(
        Optional.of("0x" + HexFormat.of().withUpperCase().toHexDigits(pattern, width / 4)),
        BitSet.valueOf(new long[] {pattern}).stream().boxed().toList());
  }
}
