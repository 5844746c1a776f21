package io.github.opcuamcp.core.internal.ua.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.testkit.FakeServer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.EncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryDecoder;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryEncoder;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.UByte;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.ServiceFault;
import org.junit.jupiter.api.Test;

class WireTest {
  static final EncodingContext PLAIN = DefaultEncodingContext.INSTANCE;
  static final String EMPTY_MATRIX = "01 cb 00000000 02000000 02000000 03000000";

  private static ByteBuf bytes(String hex) {
    return Unpooled.wrappedBuffer(HexFormat.of().parseHex(hex.replace(" ", "")));
  }

  private static WireDecoder decoder(String hex) {
    return new WireDecoder(PLAIN, ServerText.UTF8, bytes(hex), true);
  }

  @Test
  void anyBytesComeBackAsTheyWereWhateverTheCharset() {
    var random = new Random(13);
    List<byte[]> pieces =
        Stream.of("a", "Ö", "⟦", "⟧", "D6", "⟦D6⟧", "\uFFFD", "温")
            .map(text -> text.getBytes(UTF_8))
            .toList();
    for (int round = 0; round < 3000; round++) {
      var bytes = new ByteArrayOutputStream();
      for (int i = random.nextInt(8); i > 0; i--) {
        bytes.writeBytes(
            random.nextBoolean()
                ? pieces.get(random.nextInt(pieces.size()))
                : new byte[] {(byte) random.nextInt(256)});
      }
      String marked = ServerText.UTF8.decode(bytes.toByteArray());
      assertThat(UTF_8.newEncoder().canEncode(marked)).isTrue();
      assertThat(ServerText.UTF8.encode(Json.parse(Json.write(Json.of(marked))).asText()))
          .isEqualTo(bytes.toByteArray());
      for (String charset : List.of("windows-1252", "Shift_JIS")) {
        var text = new ServerText(Optional.of(Charset.forName(charset)));
        assertThat(text.encode(text.decode(bytes.toByteArray()))).isEqualTo(bytes.toByteArray());
      }
    }
  }

  @Test
  void aCharsetAppliesToWhatIsNoUtf8AndToNewTextButNeverToAnId() {
    var text = new ServerText(Optional.of(Charset.forName("windows-1252")));
    assertThat(text.decode("Öl".getBytes(ISO_8859_1))).isEqualTo("Öl");
    assertThat(text.decode("Öl".getBytes(UTF_8))).isEqualTo("Öl");
    assertThat(text.encode("Öl")).isEqualTo("Öl".getBytes(ISO_8859_1));
    NodeId id = new WireDecoder(PLAIN, text, bytes("03 0100 02000000 d66c"), true).decodeNodeId();
    assertThat(id).isEqualTo(new NodeId(1, "⟦D6⟧l"));
    ByteBuf again = Unpooled.buffer();
    var encoder = new WireEncoder(PLAIN, text, again);
    encoder.encodeNodeId(id);
    encoder.encodeNodeId(new NodeId(1, "Öl"));
    assertThat(ByteBufUtil.hexDump(again)).isEqualTo("03010002000000d66c" + "03010003000000c3966c");
  }

  @Test
  void aMalformedMatrixIsMarkedAndWhatFollowsIsRead() {
    WireDecoder in =
        decoder(
            EMPTY_MATRIX
                + " 01 c3 02000000 0708 02000000 01000000 02000000"
                + " 01 1a 01000000 ff");
    assertThat(Statuses.name(in.decodeDataValue().statusCode())).isEqualTo("BadDecodingError");
    assertThat(in.decodeDataValue().value().value())
        .isEqualTo(new Matrix(new UByte[] {ubyte(7), ubyte(8)}, new int[] {1, 2}));
    assertThat(in.decodeDataValue().value().value()).isEqualTo(ByteString.of(new byte[] {-1}));
  }

  @Test
  void aMatrixThatIsTooLargeForTheHeapIsPassedOverAndKeepsItsTime() {
    int length = Math.toIntExact(Runtime.getRuntime().maxMemory() / 256 + 1);
    ByteBuf message =
        Unpooled.wrappedBuffer(
            bytes("05 c3"),
            Unpooled.buffer().writeIntLE(length),
            Unpooled.wrappedBuffer(new byte[length]),
            Unpooled.buffer().writeIntLE(2).writeIntLE(1).writeIntLE(length).writeLongLE(1234),
            bytes("01 06 2a000000"));
    var in = new WireDecoder(PLAIN, ServerText.UTF8, message, true);
    DataValue skipped = in.decodeDataValue();
    assertThat(Statuses.name(skipped.statusCode())).isEqualTo("BadResponseTooLarge");
    assertThat(skipped.sourceTime().utcTime()).isEqualTo(1234);
    assertThat(in.decodeDataValue().value().value()).isEqualTo(42);
  }

  @Test
  void aResponseThatCannotBeDecodedOrIsTooLargeIsAFault() {
    ByteBuf message = Unpooled.buffer();
    new OpcUaBinaryEncoder(PLAIN)
        .setBuffer(message)
        .encodeMessage(
            null,
            new ReadResponse(
                FakeServer.good(), new DataValue[] {new DataValue(new Variant(1.5))}, null));
    BiFunction<Integer, Integer, Object> decoded =
        (length, limit) ->
            new OpcUaBinaryDecoder(new WireContext(PLAIN, ServerText.UTF8, limit))
                .setBuffer(message.slice(0, length))
                .decodeMessage(null);
    assertThat(decoded.apply(message.writerIndex(), 1000)).isInstanceOf(ReadResponse.class);
    assertThat(
            Stream.of(
                decoded.apply(message.writerIndex() - 9, 1000),
                decoded.apply(message.writerIndex(), 10)))
        .map(fault -> Statuses.name(((ServiceFault) fault).getResponseHeader().getServiceResult()))
        .containsExactly("BadUnknownResponse", "BadResponseTooLarge");
  }
}
