package io.github.opcuamcp.core.value;

import static io.github.opcuamcp.core.value.Samples.CODEC;
import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Mutations;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.Times;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.types.DataType;
import io.github.opcuamcp.core.types.TypeIds;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryEncoder;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.ServerState;
import org.eclipse.milo.opcua.stack.core.types.structured.BuildInfo;
import org.eclipse.milo.opcua.stack.core.types.structured.ServerStatusDataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ValueCodecTest {
  private static String binary(Variant value) {
    ByteBuf buffer = Unpooled.buffer();
    new OpcUaBinaryEncoder(DefaultEncodingContext.INSTANCE).setBuffer(buffer).encodeVariant(value);
    return ByteBufUtil.hexDump(buffer);
  }

  private static Variant plain(String text, NodeAddress type, int rank) {
    return CODEC.read(json(text), type, rank, JsonForm.PLAIN, "value");
  }

  private static String write(Variant value, JsonForm form) {
    return Json.write(CODEC.write(value, form)).replace('"', '\'');
  }

  @ParameterizedTest
  @EnumSource(names = {"COMPACT", "VERBOSE"})
  void decodingWhatWasEncodedGivesTheSameBytesOnTheWire(JsonForm form) {
    for (int seed = 0; seed < 600; seed++) {
      Variant value = new Samples(seed * 7919L).variant(0);
      String text = Json.write(CODEC.write(value, form));
      assertThat(binary(CODEC.readVariant(Json.parse(text), form, "value")))
          .as("seed %d: %s", seed, text)
          .isEqualTo(binary(value));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"COMPACT", "VERBOSE"})
  void everyKindOfStructureSurvives(JsonForm form) {
    for (int seed = 0; seed < 40; seed++) {
      for (DataType type : List.of(Samples.OPTIONS, Samples.CHOICE, Samples.MIXED, Samples.ALL)) {
        StructValue value = new Samples(seed * 7919L).structure(type, 1);
        String text = Json.write(CODEC.write(value, form));
        assertThat(binary(CODEC.read(Json.parse(text), type.id(), -1, form, "value")))
            .as(text)
            .isEqualTo(binary(new Variant(CODEC.encode(value))));
      }
    }
  }

  @Test
  void structuresHaveTheStandardsForms() {
    Variant options = plain("{'X':1,'O2':0}", Samples.OPTIONS.id(), -1);
    assertThat(write(options, JsonForm.COMPACT))
        .isEqualTo(
            "{'UaType':22,'Value':{'UaTypeId':'nsu=urn:plant;s=Options','EncodingMask':2,'X':1}}");
    assertThat(write(options, JsonForm.VERBOSE))
        .isEqualTo("{'UaType':22,'Value':{'UaTypeId':'nsu=urn:plant;s=Options','X':1,'O2':0}}");
    assertThat(write(plain("{'B':3.5}", Samples.CHOICE.id(), -1), JsonForm.COMPACT))
        .endsWith("'SwitchField':2,'B':3.5}}");
    Variant mixed =
        plain(
            "{'Color':'Dark_Blue','Grid':[[1,2],[3,4]],'Points':null,'Choice':{},'Flags':{'Value':'BQ==','ValidBits':'Dw=='},'Duration':250.5,'Price':123.45}",
            Samples.MIXED.id(),
            -1);
    assertThat(write(mixed, JsonForm.VERBOSE))
        .endsWith(
            "'Color':'Dark_Blue_2','Grid':{'Array':[1,2,3,4],'Dimensions':[2,2]},'Points':null,'Choice':{},'Flags':{'Value':'BQ==','ValidBits':'Dw=='},'Duration':250.5,'Price':{'Scale':2,'Value':'12345'}}}");
  }

  @Test
  void anAbsentOptionalFieldBeforeAPresentOneKeepsItsBit() {
    var body =
        (ByteString)
            ((ExtensionObject) plain("{'X':1,'O2':7}", Samples.OPTIONS.id(), -1).value()).getBody();
    assertThat(HexFormat.of().formatHex(body.bytes()))
        .isEqualTo("02000000" + "01000000" + "07000000");
  }

  @Test
  void builtInsHaveTheStandardsForms() {
    assertThat(write(new Variant(5L), JsonForm.COMPACT)).isEqualTo("{'UaType':8,'Value':'5'}");
    assertThat(write(new Variant(new StatusCode(StatusCodes.Bad_NoData)), JsonForm.VERBOSE))
        .isEqualTo("{'UaType':19,'Value':{'Code':2157641728,'Symbol':'BadNoData'}}");
    assertThat(write(new Variant(new QualifiedName(1, "Level")), JsonForm.COMPACT))
        .contains("'nsu=urn:plant;Level'");
    assertThat(
            write(
                new Variant(Matrix.ofInt32(new int[][] {{1, 2, 3}, {4, 5, 6}})), JsonForm.COMPACT))
        .isEqualTo("{'UaType':6,'Value':[1,2,3,4,5,6],'Dimensions':[2,3]}");
    assertThat(
            write(
                new Variant(ExtensionObject.of(ByteString.of(new byte[] {1, 2}), new NodeId(1, 5))),
                JsonForm.COMPACT))
        .endsWith("{'UaTypeId':'nsu=urn:plant;i=5','UaEncoding':1,'UaBody':'AQI='}}");
    assertThat(CODEC.readVariant(json("{'UaType':6}"), JsonForm.COMPACT, "value"))
        .isEqualTo(new Variant(0));
  }

  @Test
  void plainIntegersStayNumbersAsFarAsJavaScriptCanHoldThem() {
    assertThat(
            write(
                new Variant(
                    new Long[] {
                      9007199254740991L, 9007199254740992L, -9007199254740991L, Long.MIN_VALUE
                    }),
                JsonForm.PLAIN))
        .isEqualTo(
            "[9007199254740991,'9007199254740992',-9007199254740991,'-9223372036854775808']");
  }

  @Test
  void timesAreWrittenAsTheJdkWritesThem() {
    var random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      Instant time =
          Instant.ofEpochSecond(
              random.nextLong(-11_000_000_000L, 250_000_000_000L),
              random.nextInt(1000) * List.of(0L, 100L, 1000L, 1_000_000L).get(i % 4));
      assertThat(Times.text(time)).isEqualTo(time.toString().replaceFirst("(\\.\\d{7})00Z", "$1Z"));
    }
  }

  @Test
  void timesBefore1970KeepTheirSecond() {
    assertThat(
            write(
                plain("'1969-12-31T23:59:58.5000001Z'", NodeAddress.standard(13), -1),
                JsonForm.PLAIN))
        .isEqualTo("'1969-12-31T23:59:58.5000001Z'");
    assertThat(write(new Variant(DateTime.MIN_VALUE), JsonForm.PLAIN)).isEqualTo("null");
  }

  @Test
  void standardStructuresAgreeWithMilosGeneratedCodecs() {
    var status =
        new ServerStatusDataType(
            new DateTime(1L << 56),
            new DateTime(1L << 57),
            ServerState.Suspended,
            new BuildInfo("u", "m", "p", null, "", DateTime.MIN_VALUE),
            uint(3),
            LocalizedText.english("why"));
    var theirs = new Variant(ExtensionObject.encode(DefaultEncodingContext.INSTANCE, status));
    assertThat(CODEC.plain(theirs).get("State").asText()).isEqualTo("Suspended");
    assertThat(
            binary(
                CODEC.readVariant(
                    CODEC.write(theirs, JsonForm.VERBOSE), JsonForm.VERBOSE, "value")))
        .isEqualTo(binary(theirs));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      3  | -1 | 256                    | from 0 to 255
      3  | -1 | -1                     | from 0 to 255
      6  | -1 | 1.5                    | whole number
      6  | -1 | '5'                    | whole number
      6  | -1 | 1e999999999            | whole number
      8  | -1 | 9223372036854775808    | whole number
      10 | -1 | 1e39                   | range of a Float
      10 | -1 | 1e-60                  | range of a Float
      11 | -1 | 1e400                  | range of a Double
      11 | -1 | null                   | a number
      1  | -1 | 1                      | true or false
      12 | -1 | 5                      | a string
      12 | -1 | '\\ud800'              | lone surrogate
      13 | -1 | '2026-01-01T00:00:00'  | with a zone
      17 | -1 | 'nsu=urn:no;i=1'       | namespace that the server has
      6  | -1 | [1]                    | one value
      6  | 1  | 1                      | an array
      6  | 2  | [[1,2],[3]]            | equal length
      26 | -1 | 5                      | given with its type
      26 | -1 | 'x'                    | must hold a Number
      884| -1 | {'Low':1}              | value.High is required
      884| -1 | {'Low':1,'High':2,'Hi':3} | no field of Range
      852| -1 | 99                     | one of Running (0)
      """)
  void aValueThatDoesNotFitIsRefusedAndNeverCoerced(
      int type, int rank, String text, String message) {
    assertThatThrownBy(() -> plain(text, NodeAddress.standard(type), rank))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(message);
  }

  @Test
  void validationReportsEveryProblemWithItsPath() {
    assertThat(
            CODEC.validate(
                json("{'C':[{'X':1,'Y':'a'},{'X':1,'Y':2,'Z':3}]}"),
                Samples.CHOICE.id(),
                -1,
                JsonForm.VERBOSE))
        .extracting(Problem::path)
        .containsExactly("$.C[0].Y", "$.C[1].Z");
  }

  @Test
  void damagedJsonIsReadOrRefused() {
    for (JsonForm form : JsonForm.values()) {
      List<String> seeds =
          IntStream.range(0, 300)
              .mapToObj(seed -> Json.write(CODEC.write(new Samples(seed * 31L).variant(1), form)))
              .filter(text -> text.length() < 400)
              .toList();
      Mutations.of(seeds)
          .forEach(
              text -> {
                JsonNode parsed;
                try {
                  parsed = Json.parse(text);
                } catch (IllegalArgumentException e) {
                  return;
                }
                for (NodeAddress type :
                    List.of(
                        TypeIds.BASE_DATA_TYPE,
                        Samples.MIXED.id(),
                        Samples.OPTIONS.id(),
                        NodeAddress.standard(23))) {
                  if (CODEC.validate(parsed, type, -2, form).isEmpty()) {
                    assertThatCode(() -> binary(CODEC.read(parsed, type, -2, form, "value")))
                        .as(text)
                        .satisfiesAnyOf(
                            failure -> assertThat(failure).isNull(),
                            failure -> assertThat(failure).isInstanceOf(ToolException.class));
                  }
                }
              });
    }
  }

  @Test
  void damagedBodiesAreMarkedOrDecoded() {
    var random = new Random(3);
    int marked = 0;
    for (int round = 0; round < Integer.getInteger("fuzz.rounds", 5000) / 10; round++) {
      ExtensionObject whole =
          CODEC.encode(
              new Samples(round * 7919L)
                  .structure(round % 2 == 0 ? Samples.ALL : Samples.MIXED, 2));
      byte[] body = ((ByteString) whole.getBody()).bytes().clone();
      body[random.nextInt(body.length)] = (byte) random.nextInt();
      marked +=
          CODEC
                  .plain(
                      new Variant(
                          ExtensionObject.of(ByteString.of(body), whole.getEncodingOrTypeId())))
                  .has("$opcua")
              ? 1
              : 0;
    }
    assertThat(marked).isPositive();
  }
}
