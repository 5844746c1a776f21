package io.github.opcuamcp.core.value;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.internal.ua.wire.WireContext;
import io.github.opcuamcp.core.internal.ua.wire.WireDecoder;
import io.github.opcuamcp.core.internal.ua.wire.WireEncoder;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.UnknownTypeException;
import io.github.opcuamcp.core.types.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.UaSerializationException;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryDecoder;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryEncoder;
import org.jspecify.annotations.Nullable;

/**
 * Structure bodies in OPC UA Binary (OPC 10000-6, 5.2.6 to 5.2.8). Milo's dynamic codec ignores
 * trailing bytes, which hides a wrong definition, and writes a wrong mask for some optional fields.
 */
final class BinaryStructures {
  /**
   * A structure with no fields takes no bytes, so the body's size alone does not bound an array.
   */
  private static final int MAX_EMPTY_ITEMS = 1024;

  private final TypeModel model;
  private final ByteBuf buffer;
  private final OpcUaBinaryDecoder in;
  private final OpcUaBinaryEncoder out;
  private long budget;

  private BinaryStructures(TypeModel model, WireContext context, ByteBuf buffer) {
    this.model = model;
    this.buffer = buffer;
    this.in = new WireDecoder(context.plain(), context.text(), buffer, false);
    this.out = new WireEncoder(context.plain(), context.text(), buffer);
    this.budget = (buffer.readableBytes() + (long) MAX_EMPTY_ITEMS) * BuiltIns.MAX_DEPTH;
  }

  /** Throws {@link UnknownTypeException} unless the definition accounts for exactly these bytes. */
  static StructValue decode(TypeModel model, WireContext context, DataType type, byte[] body) {
    var codec = new BinaryStructures(model, context, Unpooled.wrappedBuffer(body));
    StructValue value;
    try {
      value = codec.read(type, 0);
    } catch (UaSerializationException
        | IndexOutOfBoundsException
        | IllegalArgumentException
        | NegativeArraySizeException
        | NullPointerException e) {
      // Milo's decoder answers garbage with any of these.
      throw misfit(type, "the bytes end early or are not valid");
    }
    if (codec.buffer.isReadable()) {
      throw misfit(type, codec.buffer.readableBytes() + " bytes are left over");
    }
    return value;
  }

  static byte[] encode(TypeModel model, WireContext context, StructValue value) {
    var codec = new BinaryStructures(model, context, Unpooled.buffer());
    codec.write(value);
    return ByteBufUtil.getBytes(codec.buffer);
  }

  private static UnknownTypeException misfit(DataType type, String why) {
    return new UnknownTypeException(
        "the value does not fit the definition of " + type.name() + ": " + why);
  }

  private StructValue read(DataType type, int depth) {
    if (depth > BuiltIns.MAX_DEPTH || budget-- < 0) {
      throw misfit(type, "it nests too deeply");
    }
    Definition.Structure structure = model.structureOf(type);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    if (structure.isUnion()) {
      long selected = buffer.readUnsignedIntLE();
      if (selected > structure.fields().size()) {
        throw misfit(type, "it selects field " + selected);
      } else if (selected > 0) {
        Definition.Field field = structure.fields().get((int) selected - 1);
        fields.put(field.name(), readField(type, field, depth));
      }
      return new StructValue(type, fields);
    }
    long mask = structure.hasOptionalFields() ? buffer.readUnsignedIntLE() : 0;
    for (Definition.Field field : structure.fields()) {
      if (fields.containsKey(field.name())) {
        throw misfit(type, "it has two fields named " + field.name());
      } else if (!field.optional() || (mask & 1) != 0) {
        fields.put(field.name(), readField(type, field, depth));
      }
      mask >>= field.optional() ? 1 : 0;
    }
    if (mask != 0) {
      throw misfit(type, "its mask names optional fields that do not exist");
    }
    return new StructValue(type, fields);
  }

  private @Nullable Object readField(DataType owner, Definition.Field field, int depth) {
    Wire wire = model.wire(field);
    if (field.valueRank() == -1) {
      return readItem(wire, depth);
    } else if (field.valueRank() < 1) {
      throw misfit(owner, "field " + field.name() + " has no fixed ValueRank");
    }
    int length = buffer.readIntLE();
    if (length == -1) {
      return null;
    } else if (field.valueRank() == 1) {
      return readItems(owner, wire, length, depth);
    } else if (length == 0) {
      return null;
    } else if (length != field.valueRank()) {
      throw misfit(owner, "field " + field.name() + " has " + length + " dimensions");
    }
    List<Integer> dimensions =
        IntStream.range(0, length).mapToObj(unused -> Math.max(0, buffer.readIntLE())).toList();
    return new MatrixValue(
        Arrays.asList(readItems(owner, wire, MatrixValue.size(dimensions), depth)), dimensions);
  }

  private @Nullable Object[] readItems(DataType owner, Wire wire, long length, int depth) {
    if (length < 0 || length > Math.max(buffer.readableBytes(), MAX_EMPTY_ITEMS)) {
      throw misfit(owner, "an array claims " + length + " items");
    }
    @Nullable Object[] items = new Object[(int) length];
    for (int i = 0; i < length; i++) {
      items[i] = readItem(wire, depth);
    }
    return items;
  }

  private @Nullable Object readItem(Wire wire, int depth) {
    return wire.inline() ? read(wire.type(), depth + 1) : BuiltIns.decode(in, wire.builtIn());
  }

  private void write(StructValue value) {
    Definition.Structure structure = model.structureOf(value.type());
    List<Definition.Field> present =
        structure.fields().stream()
            .filter(
                field ->
                    value.fields().containsKey(field.name())
                        || !(structure.isUnion() || field.optional()))
            .toList();
    if (structure.isUnion()) {
      buffer.writeIntLE(present.isEmpty() ? 0 : structure.fields().indexOf(present.get(0)) + 1);
    } else if (structure.hasOptionalFields()) {
      buffer.writeIntLE((int) mask(structure, value));
    }
    present.forEach(
        field ->
            writeField(model.wire(field), field.valueRank(), value.fields().get(field.name())));
  }

  /** Bit n is set if the n-th optional field is present. */
  static long mask(Definition.Structure structure, StructValue value) {
    List<Definition.Field> optional =
        structure.fields().stream().filter(Definition.Field::optional).toList();
    if (optional.size() > 32) {
      throw new UnknownTypeException(value.type().name() + " has more than 32 optional fields");
    }
    return IntStream.range(0, optional.size())
        .filter(bit -> value.fields().containsKey(optional.get(bit).name()))
        .mapToLong(bit -> 1L << bit)
        .sum();
  }

  private void writeField(Wire wire, int valueRank, @Nullable Object value) {
    if (valueRank == -1) {
      writeItem(wire, value);
    } else if (value == null) {
      buffer.writeIntLE(-1);
    } else if (value instanceof MatrixValue matrix) {
      buffer.writeIntLE(matrix.dimensions().size());
      matrix.dimensions().forEach(buffer::writeIntLE);
      matrix.items().forEach(item -> writeItem(wire, item));
    } else {
      buffer.writeIntLE(Array.getLength(value));
      BuiltIns.items(value).forEach(item -> writeItem(wire, item));
    }
  }

  private void writeItem(Wire wire, @Nullable Object value) {
    if (wire.inline()) {
      write((StructValue) requireNonNull(value));
    } else {
      BuiltIns.encode(out, wire.builtIn(), value);
    }
  }
}
