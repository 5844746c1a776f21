package io.github.opcuamcp.core.internal.platform.wire;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.OpcUaDataType;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.UaSerializationException;
import org.eclipse.milo.opcua.stack.core.encoding.EncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryDecoder;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.XmlElement;
import org.jspecify.annotations.Nullable;

/** Milo's decoder, with lossless text and, if lenient, a mark in place of a malformed matrix. */
public final class WireDecoder extends OpcUaBinaryDecoder {
  private static final int TYPE = 0x3F;
  private static final int DIMENSIONS = 0x40;
  private static final int ARRAY = 0x80;
  private static final Variant MALFORMED =
      new Variant(new StatusCode(StatusCodes.Bad_DecodingError));

  private final boolean lenient;
  private ServerText text;
  private ByteBuf bytes;
  private int malformed;

  /** A value that may be written back must not be decoded leniently. */
  public WireDecoder(EncodingContext context, ServerText text, ByteBuf bytes, boolean lenient) {
    super(context);
    this.text = text;
    this.bytes = bytes;
    this.lenient = lenient;
    setBuffer(bytes);
  }

  @Override
  public @Nullable String decodeString() {
    int start = bytes.readerIndex() + Integer.BYTES;
    String read = super.decodeString();
    return read == null || text.isPlain(read)
        ? read
        : text.decode(ByteBufUtil.getBytes(bytes, start, bytes.readerIndex() - start));
  }

  @Override
  public XmlElement decodeXmlElement() {
    return new XmlElement(decodeString());
  }

  /** An id must name the same bytes in any later session, so no character set applies to it. */
  @Override
  public NodeId decodeNodeId() {
    ServerText usual = text;
    text = ServerText.UTF8;
    try {
      return super.decodeNodeId();
    } finally {
      text = usual;
    }
  }

  @Override
  public DataValue decodeDataValue() {
    int before = malformed;
    DataValue read = super.decodeDataValue();
    return malformed == before
        ? read
        : new DataValue(
            Variant.NULL_VALUE,
            read.statusCode().isBad()
                ? read.statusCode()
                : new StatusCode(StatusCodes.Bad_DecodingError),
            read.sourceTime(),
            read.serverTime());
  }

  @Override
  public Variant decodeVariant() {
    int mask = bytes.getUnsignedByte(bytes.readerIndex());
    // OPC 10000-6, 5.2.2.16: the types 26 to 31 are read as a ByteString.
    boolean reserved = (mask & TYPE) >= 26 && (mask & TYPE) <= 31;
    boolean matrix = (mask & (ARRAY | DIMENSIONS)) == (ARRAY | DIMENSIONS);
    if (!lenient || !(reserved || matrix)) {
      return super.decodeVariant();
    }
    int type = reserved ? OpcUaDataType.ByteString.getTypeId() : mask & TYPE;
    Variant flat = decodeWithMask((mask & ARRAY) | type);
    return matrix ? shaped(flat, type) : flat;
  }

  private Variant decodeWithMask(int mask) {
    ByteBuf whole = bytes;
    bytes =
        Unpooled.wrappedBuffer(
            Unpooled.wrappedBuffer(new byte[] {(byte) mask}), whole.skipBytes(1).slice());
    setBuffer(bytes);
    try {
      Variant value = super.decodeVariant();
      whole.skipBytes(bytes.readerIndex() - 1);
      return value;
    } finally {
      bytes = whole;
      setBuffer(whole);
    }
  }

  private Variant shaped(Variant flat, int type) {
    int rank = Math.max(0, bytes.readIntLE());
    if (rank > bytes.readableBytes() / Integer.BYTES) {
      throw new UaSerializationException(StatusCodes.Bad_DecodingError, "too many dimensions");
    }
    int[] dimensions = IntStream.range(0, rank).map(unused -> bytes.readIntLE()).toArray();
    if (!(flat.value() instanceof Object[] items) || rank == 0) {
      return flat;
    } else if (IntStream.of(dimensions).anyMatch(length -> length < 0)
        || IntStream.of(dimensions).asLongStream().reduce(1, LongMath::saturatedMultiply)
            != items.length) {
      malformed++;
      return MALFORMED;
    }
    return rank == 1
        ? flat
        : new Variant(
            new Matrix(items, dimensions, requireNonNull(OpcUaDataType.fromTypeId(type))));
  }
}
