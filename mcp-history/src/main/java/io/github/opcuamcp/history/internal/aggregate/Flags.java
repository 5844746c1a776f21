package io.github.opcuamcp.history.internal.aggregate;

import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;

/** The historian bits of a StatusCode (OPC 10000-4, 7.38.1). */
final class Flags {
  static final int CALCULATED = 0x1;
  static final int INTERPOLATED = 0x2;
  static final int PARTIAL = 0x4;
  static final int MULTIPLE_VALUES = 0x10;

  private static final int INFO_TYPE_DATA_VALUE = 0x400;
  private static final List<String> NAMES =
      List.of("Calculated", "Interpolated", "Partial", "ExtraData", "MultipleValues");

  private Flags() {}

  /** A Bad status takes no flags. */
  static StatusCode add(StatusCode status, int flags) {
    long code = status.value() & 0xFFFF_0000L;
    return new StatusCode(
        status.isBad() || flags == 0 ? code : code | INFO_TYPE_DATA_VALUE | flags);
  }

  /** Does not ask for the InfoType bit, which node-opcua leaves out. */
  static List<String> names(StatusCode status) {
    return IntStream.range(0, NAMES.size())
        .filter(bit -> ((status.value() >> bit) & 1) != 0)
        .mapToObj(NAMES::get)
        .toList();
  }
}
