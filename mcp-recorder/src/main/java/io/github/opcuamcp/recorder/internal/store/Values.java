package io.github.opcuamcp.recorder.internal.store;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UByte;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.ULong;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UShort;
import org.jspecify.annotations.Nullable;

/** Values to rows and back. */
public final class Values {
  private static final long EXACT_INTEGERS = 1L << 53;

  private Values() {}

  /**
   * A value, prepared while its session can still be asked for its type.
   *
   * @param number NaN if it is none
   * @param rest the places of a row from {@link Row#PLAIN} on; null if the number says all
   */
  public record Packed(
      int type, double number, long status, long source, @Nullable ArrayNode rest) {
    public Row at(long time, long received) {
      long code = Row.code(type, received - time);
      if (rest == null && status == 0 && source == time) {
        return new Row(time, number, code, null);
      }
      ArrayNode parts =
          Json.array()
              .add(code)
              .add(source == Ticks.NONE ? null : Long.valueOf(source - time))
              .add(status);
      return new Row(time, number, code, Json.write(rest == null ? parts : parts.addAll(rest)));
    }
  }

  /** The label is stored with the value, for those that no table of names gives. */
  public static Packed pack(DataValue sample, Supplier<ValueCodec> codec, Optional<String> label) {
    Variant variant = sample.value();
    Object value = variant.value();
    int type = variant.getDataType().map(OpcUaDataType::getTypeId).orElse(0);
    double number =
        value instanceof Boolean flag
            ? (flag ? 1 : 0)
            : value instanceof Number given ? given.doubleValue() : Double.NaN;
    boolean whole =
        type == OpcUaDataType.Int64.getTypeId() || type == OpcUaDataType.UInt64.getTypeId();
    // SQLite keeps neither NaN nor the sign of a zero.
    boolean exact =
        !Double.isNaN(number)
            && Double.compare(number, -0.0) != 0
            && !(whole && Math.abs(number) >= (double) EXACT_INTEGERS);
    ArrayNode rest = null;
    if (value instanceof String text) {
      rest = Json.array().add(text);
    } else if (value != null && (!exact || label.isPresent())) {
      ValueCodec values = codec.get();
      rest = Json.array().add(values.plain(variant)).add(Exact.write(variant, values));
      label.ifPresent(rest::add);
    }
    return new Packed(
        type, number, sample.statusCode().value(), Ticks.of(sample.sourceTime()), rest);
  }

  /** The value of a row that has no {@link Row#EXACT} place and is no text. */
  public static Variant number(Row row) {
    double number = row.value();
    OpcUaDataType type = Double.isNaN(number) ? null : OpcUaDataType.fromTypeId(row.type());
    if (type == null) {
      return Variant.NULL_VALUE;
    }
    Object value =
        switch (type) {
          case Boolean -> Boolean.valueOf(number != 0);
          case SByte -> Byte.valueOf((byte) number);
          case Byte -> UByte.valueOf((int) number);
          case Int16 -> Short.valueOf((short) number);
          case UInt16 -> UShort.valueOf((int) number);
          case Int32 -> Integer.valueOf((int) number);
          case UInt32 -> UInteger.valueOf((long) number);
          case Int64 -> Long.valueOf((long) number);
          case UInt64 -> ULong.valueOf((long) number);
          case Float -> Float.valueOf((float) number);
          default -> Double.valueOf(number);
        };
    return new Variant(value);
  }
}
