package io.github.opcuamcp.recorder.internal.store;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.ObjectArrays;
import io.github.opcuamcp.core.internal.ua.wire.WireDecoder;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.core.value.ValueCodec;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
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
      rest = Json.array().add(values.plain(variant));
      // What is bulky is stored once, as the JSON that the view shows.
      if (label.isPresent()
          || !(value instanceof Object[]
              || value instanceof Matrix
              || value instanceof ByteString)) {
        rest.add(Exact.write(variant, values));
      }
      label.ifPresent(rest::add);
    }
    return new Packed(
        type, number, sample.statusCode().value(), Ticks.of(sample.sourceTime()), rest);
  }

  /**
   * The value of a row that has only its JSON. What that cannot give back exactly stands as the
   * JSON's text.
   */
  public static Variant ofPlain(Row row, JsonNode plain) {
    if (plain.isTextual()) {
      return new Variant(
          row.type() == OpcUaDataType.ByteString.getTypeId()
              ? ByteString.of(Base64.getDecoder().decode(plain.asText()))
              : plain.asText());
    }
    if (WireDecoder.width(row.type()) <= 0
        || plain.isEmpty()
        || !plain.valueStream().allMatch(item -> item.isNumber() || item.isBoolean())) {
      return new Variant(Json.write(plain));
    }
    List<Object> items =
        plain
            .valueStream()
            .map(item -> requireNonNull(number(row.type(), item.asDouble()).value()))
            .toList();
    return new Variant(items.toArray(ObjectArrays.newArray(items.get(0).getClass(), 0)));
  }

  /** The value of a row that has no {@link Row#PLAIN} place. */
  public static Variant number(Row row) {
    return number(row.type(), row.value());
  }

  private static Variant number(int typeId, double number) {
    OpcUaDataType type = Double.isNaN(number) ? null : OpcUaDataType.fromTypeId(typeId);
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
