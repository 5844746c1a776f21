package io.github.opcuamcp.core.value;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryDecoder;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryEncoder;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.DiagnosticInfo;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExpandedNodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.XmlElement;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UByte;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.ULong;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UShort;
import org.jspecify.annotations.Nullable;

/** What the codecs share about the 25 built-in types: their defaults, and their binary form. */
final class BuiltIns {
  /** The deepest nesting of a value. Each level can take two of JSON's. */
  static final int MAX_DEPTH = 48;

  private BuiltIns() {}

  static List<@Nullable Object> items(Object array) {
    return array instanceof Object[] objects
        ? Arrays.asList(objects)
        : IntStream.range(0, Array.getLength(array)).mapToObj(i -> Array.get(array, i)).toList();
  }

  static @Nullable Object defaultOf(OpcUaDataType type) {
    return switch (type) {
      case Boolean -> false;
      case SByte -> (byte) 0;
      case Byte -> UByte.MIN;
      case Int16 -> (short) 0;
      case UInt16 -> UShort.MIN;
      case Int32 -> 0;
      case UInt32 -> UInteger.MIN;
      case Int64 -> 0L;
      case UInt64 -> ULong.MIN;
      case Float -> 0f;
      case Double -> 0d;
      case String -> null;
      case DateTime -> DateTime.MIN_VALUE;
      case Guid -> new UUID(0, 0);
      case ByteString -> ByteString.NULL_VALUE;
      case XmlElement -> new XmlElement(null);
      case NodeId -> NodeId.NULL_VALUE;
      case ExpandedNodeId -> ExpandedNodeId.NULL_VALUE;
      case StatusCode -> StatusCode.GOOD;
      case QualifiedName -> QualifiedName.NULL_VALUE;
      case LocalizedText -> LocalizedText.NULL_VALUE;
      case ExtensionObject -> ExtensionObject.of(ByteString.NULL_VALUE, NodeId.NULL_VALUE);
      case DataValue ->
          new DataValue(
              Variant.NULL_VALUE,
              StatusCode.GOOD,
              DateTime.MIN_VALUE,
              null,
              DateTime.MIN_VALUE,
              null);
      case Variant -> Variant.NULL_VALUE;
      case DiagnosticInfo -> DiagnosticInfo.NULL_VALUE;
    };
  }

  static boolean isDefault(@Nullable Object value, OpcUaDataType type) {
    // To Milo, an empty ByteString equals a null one.
    return value == null
        || (value instanceof ByteString bytes ? bytes.isNull() : value.equals(defaultOf(type)));
  }

  /** Booleans, numbers and statuses have no null (OPC 10000-6, table 1). */
  static boolean isNullable(OpcUaDataType type) {
    return type.getTypeId() > OpcUaDataType.Double.getTypeId() && type != OpcUaDataType.StatusCode;
  }

  static @Nullable Object decode(OpcUaBinaryDecoder in, OpcUaDataType type) {
    return switch (type) {
      case Boolean -> in.decodeBoolean();
      case SByte -> in.decodeSByte();
      case Byte -> in.decodeByte();
      case Int16 -> in.decodeInt16();
      case UInt16 -> in.decodeUInt16();
      case Int32 -> in.decodeInt32();
      case UInt32 -> in.decodeUInt32();
      case Int64 -> in.decodeInt64();
      case UInt64 -> in.decodeUInt64();
      case Float -> in.decodeFloat();
      case Double -> in.decodeDouble();
      case String -> in.decodeString();
      case DateTime -> in.decodeDateTime();
      case Guid -> in.decodeGuid();
      case ByteString -> in.decodeByteString();
      case XmlElement -> in.decodeXmlElement();
      case NodeId -> in.decodeNodeId();
      case ExpandedNodeId -> in.decodeExpandedNodeId();
      case StatusCode -> in.decodeStatusCode();
      case QualifiedName -> in.decodeQualifiedName();
      case LocalizedText -> in.decodeLocalizedText();
      case ExtensionObject -> in.decodeExtensionObject();
      case DataValue -> in.decodeDataValue();
      case Variant -> in.decodeVariant();
      case DiagnosticInfo -> in.decodeDiagnosticInfo();
    };
  }

  static void encode(OpcUaBinaryEncoder out, OpcUaDataType type, @Nullable Object given) {
    Object value = given == null ? defaultOf(type) : given;
    switch (type) {
      case Boolean -> out.encodeBoolean((Boolean) value);
      case SByte -> out.encodeSByte((Byte) value);
      case Byte -> out.encodeByte((UByte) value);
      case Int16 -> out.encodeInt16((Short) value);
      case UInt16 -> out.encodeUInt16((UShort) value);
      case Int32 -> out.encodeInt32((Integer) value);
      case UInt32 -> out.encodeUInt32((UInteger) value);
      case Int64 -> out.encodeInt64((Long) value);
      case UInt64 -> out.encodeUInt64((ULong) value);
      case Float -> out.encodeFloat((Float) value);
      case Double -> out.encodeDouble((Double) value);
      case String -> out.encodeString((String) value);
      case DateTime -> out.encodeDateTime((DateTime) value);
      case Guid -> out.encodeGuid((UUID) value);
      case ByteString -> out.encodeByteString((ByteString) value);
      case XmlElement -> out.encodeXmlElement((XmlElement) value);
      case NodeId -> out.encodeNodeId((NodeId) value);
      case ExpandedNodeId -> out.encodeExpandedNodeId((ExpandedNodeId) value);
      case StatusCode -> out.encodeStatusCode((StatusCode) value);
      case QualifiedName -> out.encodeQualifiedName((QualifiedName) value);
      case LocalizedText -> out.encodeLocalizedText((LocalizedText) value);
      case ExtensionObject -> out.encodeExtensionObject((ExtensionObject) value);
      case DataValue -> out.encodeDataValue((DataValue) value);
      case Variant -> out.encodeVariant((Variant) value);
      case DiagnosticInfo -> out.encodeDiagnosticInfo((DiagnosticInfo) value);
    }
  }
}
