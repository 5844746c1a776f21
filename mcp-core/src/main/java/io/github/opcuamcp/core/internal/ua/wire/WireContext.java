package io.github.opcuamcp.core.internal.ua.wire;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.netty.buffer.ByteBuf;
import java.lang.reflect.Field;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NamespaceTable;
import org.eclipse.milo.opcua.stack.core.ServerTable;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.channel.EncodingLimits;
import org.eclipse.milo.opcua.stack.core.encoding.DataTypeCodec;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.EncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.EncodingManager;
import org.eclipse.milo.opcua.stack.core.encoding.UaDecoder;
import org.eclipse.milo.opcua.stack.core.encoding.UaEncoder;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryDecoder;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryEncoder;
import org.eclipse.milo.opcua.stack.core.types.DataTypeDictionary;
import org.eclipse.milo.opcua.stack.core.types.DataTypeManager;
import org.eclipse.milo.opcua.stack.core.types.UaResponseMessageType;
import org.eclipse.milo.opcua.stack.core.types.UaStructuredType;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UInteger;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.ResponseHeader;
import org.eclipse.milo.opcua.stack.core.types.structured.ServiceFault;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * An encoding context whose codecs work on {@link WireDecoder} and {@link WireEncoder}. Milo makes
 * its own coder for each message and each ExtensionObject, and a codec is the only place where
 * another can be put in.
 *
 * <p>Milo closes the connection on a response that it cannot decode. Here that response becomes the
 * fault {@code BadUnknownResponse}, and one of over {@code maxResponseBytes} {@code
 * BadResponseTooLarge}. Large values that have no {@code room} become {@code BadOutOfMemory}.
 */
public record WireContext(EncodingContext plain, ServerText text, int maxResponseBytes, Room room)
    implements EncodingContext {
  /** Says whether the large answer to a request may be decoded now. */
  public interface Room {
    boolean admits(UInteger requestHandle, int bytes);
  }

  private static final int LARGE_BYTES = 512 << 10;

  /** What has arrived is within the connection's limits, and Milo's 2 MB must not refuse it. */
  public static final EncodingContext UNLIMITED =
      new DefaultEncodingContext() {
        private final EncodingLimits limits =
            new EncodingLimits(EncodingLimits.DEFAULT_MAX_CHUNK_SIZE, 0, Integer.MAX_VALUE, 64);

        @Override
        public EncodingLimits getEncodingLimits() {
          return limits;
        }
      };

  // Milo has no getter for these. If a host's Milo lacks the fields, its own coders are used.
  private static final Optional<Field> DECODER_BUFFER = buffer(OpcUaBinaryDecoder.class);
  private static final Optional<Field> ENCODER_BUFFER = buffer(OpcUaBinaryEncoder.class);

  public WireContext(EncodingContext plain, ServerText text, int maxResponseBytes) {
    this(plain, text, maxResponseBytes, (handle, bytes) -> true);
  }

  /** For the structures of namespace 0. */
  public static WireContext standard(ServerText text) {
    return new WireContext(UNLIMITED, text, Integer.MAX_VALUE);
  }

  private static Optional<Field> buffer(Class<?> coder) {
    return Stream.of(coder.getDeclaredFields())
        .filter(field -> field.getType() == ByteBuf.class && field.trySetAccessible())
        .findFirst();
  }

  private static Optional<ByteBuf> bufferOf(Object coder, Optional<Field> field) {
    try {
      return field.isPresent() && coder.getClass() == field.get().getDeclaringClass()
          ? Optional.of((ByteBuf) field.get().get(coder))
          : Optional.empty();
    } catch (IllegalAccessException e) {
      throw new LinkageError("The field was made accessible", e);
    }
  }

  @Override
  public DataTypeManager getDataTypeManager() {
    return new Codecs(this, plain.getDataTypeManager());
  }

  @Override
  public EncodingManager getEncodingManager() {
    return plain.getEncodingManager();
  }

  @Override
  public EncodingLimits getEncodingLimits() {
    return plain.getEncodingLimits();
  }

  @Override
  public NamespaceTable getNamespaceTable() {
    return plain.getNamespaceTable();
  }

  @Override
  public ServerTable getServerTable() {
    return plain.getServerTable();
  }

  private record Codec(WireContext wire, DataTypeCodec own) implements DataTypeCodec {
    @Override
    public Class<?> getType() {
      return own.getType();
    }

    @Override
    public UaStructuredType decode(EncodingContext context, UaDecoder milo) {
      Optional<ByteBuf> bytes = bufferOf(milo, DECODER_BUFFER);
      if (bytes.isEmpty()) {
        return own.decode(wire.plain, milo);
      }
      boolean response = UaResponseMessageType.class.isAssignableFrom(own.getType());
      if (response && bytes.get().readableBytes() > wire.maxResponseBytes) {
        return fault(StatusCodes.Bad_ResponseTooLarge);
      } else if (!hasRoom(bytes.get())) {
        return fault(StatusCodes.Bad_OutOfMemory);
      }
      try {
        return own.decode(wire.plain, new WireDecoder(wire.plain, wire.text, bytes.get(), true));
      } catch (RuntimeException e) {
        if (!response) {
          throw e;
        }
        LoggerFactory.getLogger(WireContext.class).debug("A response cannot be decoded", e);
        return fault(
            e instanceof WireDecoder.TooManyItems
                ? StatusCodes.Bad_ResponseTooLarge
                : StatusCodes.Bad_UnknownResponse);
      }
    }

    private boolean hasRoom(ByteBuf message) {
      return message.readableBytes() < LARGE_BYTES
          || (own.getType() != ReadResponse.class && own.getType() != HistoryReadResponse.class)
          // A ResponseHeader starts with a time, and then the request's handle.
          || wire.room.admits(
              uint(message.getUnsignedIntLE(message.readerIndex() + Long.BYTES)),
              message.readableBytes());
    }

    private static ServiceFault fault(long status) {
      return new ServiceFault(
          new ResponseHeader(DateTime.now(), uint(0), new StatusCode(status), null, null, null));
    }

    @Override
    public void encode(EncodingContext context, UaEncoder milo, UaStructuredType value) {
      own.encode(
          wire.plain,
          bufferOf(milo, ENCODER_BUFFER)
              .<UaEncoder>map(bytes -> new WireEncoder(wire.plain, wire.text, bytes))
              .orElse(milo),
          value);
    }
  }

  private record Codecs(WireContext wire, DataTypeManager own) implements DataTypeManager {
    @Override
    public @Nullable DataTypeCodec getCodec(NodeId id) {
      DataTypeCodec codec = own.getCodec(id);
      return codec == null ? null : new Codec(wire, codec);
    }

    @Override
    public void registerType(
        NodeId type,
        DataTypeCodec codec,
        @Nullable NodeId binary,
        @Nullable NodeId xml,
        @Nullable NodeId json) {
      own.registerType(type, codec, binary, xml, json);
    }

    @Override
    public @Nullable NodeId getBinaryEncodingId(NodeId type) {
      return own.getBinaryEncodingId(type);
    }

    @Override
    public @Nullable NodeId getXmlEncodingId(NodeId type) {
      return own.getXmlEncodingId(type);
    }

    @Override
    public @Nullable NodeId getJsonEncodingId(NodeId type) {
      return own.getJsonEncodingId(type);
    }

    @Override
    public @Nullable DataTypeDictionary getTypeDictionary(String namespaceUri) {
      return own.getTypeDictionary(namespaceUri);
    }

    @Override
    public void registerTypeDictionary(DataTypeDictionary dictionary) {
      own.registerTypeDictionary(dictionary);
    }
  }
}
