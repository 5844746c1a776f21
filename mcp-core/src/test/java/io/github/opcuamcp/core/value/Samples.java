package io.github.opcuamcp.core.value;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ulong;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import io.github.opcuamcp.core.address.NamespaceMap;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.Definition;
import io.github.opcuamcp.core.types.Definition.Field;
import io.github.opcuamcp.core.types.TypeIds;
import io.github.opcuamcp.core.types.TypeModel;
import io.github.opcuamcp.core.types.TypeSource;
import io.github.opcuamcp.core.types.Wire;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.DiagnosticInfo;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExpandedNodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.XmlElement;

/** Vendor types of every kind, and seeded random values of them. */
final class Samples {
  static final String URI = "urn:plant";
  static final NamespaceMap NAMESPACES =
      new NamespaceMap(NamespaceMap.of(URI).uris(), List.of("urn:a", "urn:b"));
  static final DataType COLOR =
      type(
          "Color",
          TypeIds.ENUMERATION,
          new Definition.Enumeration(
              List.of(new Definition.Item("Red", 0, ""), new Definition.Item("Dark_Blue", 2, ""))));
  static final DataType POINT = structure("Point", false, scalar("X", 6), scalar("Y", 6));
  static final DataType OPTIONS =
      structure(
          "Options",
          false,
          scalar("X", 6),
          scalar("O1", 6).asOptional(),
          scalar("O2", 6).asOptional(),
          Field.of("Next", id("Options"), -1).asOptional());
  static final DataType CHOICE =
      structure("Choice", true, scalar("A", 12), scalar("B", 11), Field.of("C", POINT.id(), 1));
  static final DataType FLAGS =
      type(
          "Flags",
          TypeIds.OPTION_SET,
          new Definition.OptionSet(List.of(new Definition.Item("On", 0, ""))));
  static final DataType MIXED =
      structure(
          "Mixed",
          false,
          Field.of("Color", COLOR.id(), -1),
          Field.of("Grid", NodeAddress.standard(6), 2),
          Field.of("Points", POINT.id(), 3),
          Field.of("Choice", CHOICE.id(), -1),
          Field.of("Flags", FLAGS.id(), -1),
          scalar("Duration", 290),
          scalar("Price", 50));
  static final DataType ALL =
      structure(
          "All",
          false,
          IntStream.rangeClosed(1, 25)
              .boxed()
              .flatMap(
                  id ->
                      Stream.of(
                          scalar("S" + id, id), Field.of("A" + id, NodeAddress.standard(id), 1)))
              .toArray(Field[]::new));
  static final TypeModel MODEL =
      TypeModel.standard().with(List.of(COLOR, POINT, OPTIONS, CHOICE, FLAGS, MIXED, ALL));
  static final ValueCodec CODEC = new ValueCodec(NAMESPACES, TypeSource.of(MODEL));

  private final Random random;

  Samples(long seed) {
    random = new Random(seed);
  }

  private static NodeAddress id(String name) {
    return new NodeAddress(URI, 0, "s=" + name);
  }

  private static Field scalar(String name, int type) {
    return Field.of(name, NodeAddress.standard(type), -1);
  }

  private static DataType structure(String name, boolean union, Field... fields) {
    return type(
        name,
        union ? TypeIds.UNION : TypeIds.STRUCTURE,
        new Definition.Structure(union, List.of(fields)));
  }

  private static DataType type(String name, NodeAddress supertype, Definition definition) {
    return new DataType(
        id(name),
        name,
        Optional.of(supertype),
        false,
        definition,
        Optional.of(id(name + ".Binary")),
        Optional.empty(),
        "");
  }

  Variant variant(int depth) {
    OpcUaDataType type = OpcUaDataType.fromTypeId(1 + random.nextInt(depth > 2 ? 21 : 25));
    int shape = type == OpcUaDataType.Variant ? 1 : random.nextInt(3);
    if (shape == 0) {
      return new Variant(builtIn(type, depth + 1));
    }
    Object[] items =
        (Object[]) Array.newInstance(type.getBackingClass(), shape == 1 ? random.nextInt(3) : 6);
    Arrays.setAll(items, i -> builtIn(type, depth + 1));
    return new Variant(shape == 1 ? items : new Matrix(items, new int[] {2, 3}, type));
  }

  StructValue structure(DataType type, int depth) {
    Definition.Structure definition = MODEL.structureOf(type);
    int selected = random.nextInt(definition.fields().size() + 1) - 1;
    Map<String, Object> fields = new LinkedHashMap<>();
    for (Field field : definition.fields()) {
      if (definition.isUnion()
          ? definition.fields().indexOf(field) == selected
          : !field.optional() || random.nextBoolean()) {
        Wire wire = MODEL.wire(field);
        Supplier<Object> item =
            () ->
                wire.inline()
                    ? structure(wire.type(), depth + 1)
                    : wire.type().id().equals(TypeIds.DECIMAL)
                        ? Decimals.encode(
                            BigDecimal.valueOf(random.nextLong(), random.nextInt(9) - 2))
                        : builtIn(wire.builtIn(), depth + 1);
        List<Integer> dimensions =
            Stream.generate(() -> random.nextInt(3)).limit(Math.max(0, field.valueRank())).toList();
        List<Object> items = Stream.generate(item).limit(MatrixValue.size(dimensions)).toList();
        fields.put(
            field.name(),
            field.valueRank() == -1
                ? items.get(0)
                : random.nextInt(5) == 0
                    ? null
                    : field.valueRank() == 1
                        ? items.toArray()
                        : new MatrixValue(items, dimensions));
      }
    }
    return new StructValue(type, fields);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String text() {
    return pick(List.of("a", "NaN", "5", "\"\\\n", "Größe 📐", "2:x", "nsu=a;b"));
  }

  private Object builtIn(OpcUaDataType type, int depth) {
    if (random.nextInt(6) == 0 || (depth > 3 && type.getTypeId() > 21)) {
      return BuiltIns.defaultOf(type);
    }
    long bits = pick(List.of(random.nextLong(), -1L, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 53));
    return switch (type) {
      case Boolean -> true;
      case SByte -> (byte) bits;
      case Byte -> ubyte((byte) bits);
      case Int16 -> (short) bits;
      case UInt16 -> ushort((short) bits);
      case Int32 -> (int) bits;
      case UInt32 -> uint((int) bits);
      case Int64 -> bits;
      case UInt64 -> ulong(bits);
      case Float ->
          pick(
              List.of(
                  Float.NaN,
                  -0f,
                  Float.MIN_VALUE,
                  Float.MAX_VALUE,
                  Float.NEGATIVE_INFINITY,
                  Float.intBitsToFloat(random.nextInt(0x7F000000))));
      case Double ->
          pick(
              List.of(
                  Double.NaN,
                  -0d,
                  Double.MIN_VALUE,
                  Double.MAX_VALUE,
                  Double.POSITIVE_INFINITY,
                  Double.longBitsToDouble(random.nextLong(0x7FE0000000000000L))));
      case String -> random.nextInt(5) == 0 ? "" : text();
      case DateTime ->
          new DateTime(
              random.nextInt(9) == 0
                  ? Long.MAX_VALUE
                  : 1 + random.nextLong(2_650_000_000_000_000_000L));
      case Guid -> new UUID(bits, random.nextLong());
      case ByteString ->
          ByteString.of(Arrays.copyOf(BigInteger.valueOf(bits).toByteArray(), random.nextInt(5)));
      case XmlElement -> new XmlElement("<a>" + text() + "</a>");
      case NodeId ->
          pick(
              List.of(
                  new NodeId(0, 85),
                  new NodeId(1, text()),
                  new NodeId(1, new UUID(bits, 1)),
                  new NodeId(9, ByteString.of(new byte[] {1}))));
      case ExpandedNodeId ->
          pick(
              List.of(
                  new NodeId(1, text()).expanded(),
                  ExpandedNodeId.of("urn:else;where", 7),
                  new ExpandedNodeId(
                      ExpandedNodeId.ServerReference.of(1),
                      ExpandedNodeId.NamespaceReference.of(1),
                      "x")));
      case StatusCode ->
          new StatusCode(
              pick(
                  List.of(
                      StatusCodes.Bad_NoData,
                      StatusCodes.Uncertain_SubNormal | 0x400,
                      0x8FFF0000L)));
      case QualifiedName -> new QualifiedName(random.nextInt(3), text());
      case LocalizedText -> new LocalizedText(random.nextBoolean() ? "de" : null, text());
      case ExtensionObject ->
          random.nextInt(8) == 0
              ? ExtensionObject.of(ByteString.of(new byte[] {1, 2}), new NodeId(1, 5))
              : CODEC.encode(
                  structure(pick(List.of(POINT, OPTIONS, CHOICE, FLAGS, MIXED, ALL)), depth));
      case DataValue ->
          new DataValue(
              variant(depth),
              (StatusCode) builtIn(OpcUaDataType.StatusCode, depth),
              new DateTime(1 + random.nextLong(1L << 60)),
              ushort(5),
              DateTime.MIN_VALUE,
              null);
      case Variant -> variant(depth);
      case DiagnosticInfo ->
          new DiagnosticInfo(
              1,
              0,
              -1,
              3,
              text(),
              new StatusCode(StatusCodes.Bad_NoData),
              random.nextBoolean() ? null : new DiagnosticInfo(-1, 2, -1, -1, null, null, null));
    };
  }
}
