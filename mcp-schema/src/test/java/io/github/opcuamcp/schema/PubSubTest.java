package io.github.opcuamcp.schema;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages as OPC 10000-14, 7.2.5 lays them out, under networknt's validator. */
class PubSubTest {
  private static final JsonNode FIELDS =
      json(
          "[{'name':'T','dataTypeId':'i=11'},{'name':'Gas','dataTypeId':'nsu=urn:test:kiln;s=Gas'}]");

  static ToolHarness tools;

  @BeforeAll
  static void start(@TempDir Path folder) {
    tools = Kiln.tools(folder, Kiln.pack(folder, Kiln.xml()));
  }

  @AfterAll
  static void stop() {
    tools.close();
  }

  private static ObjectNode options(String kind, long field, long message, long network) {
    return ToolHarness.arguments(
        "kind",
        kind,
        "fieldContentMask",
        field,
        "messageContentMask",
        message,
        "networkContentMask",
        network);
  }

  private static Predicate<JsonNode> schema(JsonNode fields, ObjectNode options) {
    return Validators.json(
        tools
            .ok("schema_generate_pubsub", "fields", fields, "options", options)
            .get("content")
            .asText());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      i=11  | -1 | 0  | true  | 1.5                                                  | {'UaType':11,'Value':1.5}
      i=11  | -1 | 0  | true  | null                                                 | '1.5'
      i=11  | -1 | 0  | false | {'UaType':11,'Value':1.5}                            | 1.5
      i=11  | -1 | 0  | false | {'UaType':11}                                        | {'UaType':10,'Value':1.5}
      i=8   | 1  | 0  | false | {'UaType':8,'Value':['1']}                           | {'UaType':8,'Value':[1]}
      i=6   | 2  | 0  | false | {'UaType':6,'Value':[1,2],'Dimensions':[1,2]}        | {'UaType':6,'Value':[1,2]}
      i=6   | 2  | 0  | true  | {'Array':[1,2],'Dimensions':[1,2]}                   | [[1,2]]
      i=6   | -2 | 0  | true  | {'UaType':6,'Value':[1]}                             | [1]
      i=6   | -3 | 32 | true  | [1]                                                  | ['1']
      i=17  | -1 | 0  | true  | 'nsu=urn:a;i=1'                                      | {'Id':1}
      i=26  | -1 | 0  | true  | {'UaType':4,'Value':1}                               | {'UaType':12,'Value':'1'}
      i=26  | -1 | 32 | true  | 1                                                    | true
      i=24  | -1 | 0  | true  | {'UaType':12,'Value':'a'}                            | 'a'
      i=22  | -1 | 0  | true  | {'UaTypeId':'i=884','Low':1,'High':2}                | 1
      i=884 | -1 | 0  | true  | {'Low':1,'High':2}                                   | {'Low':1,'High':2,'Mid':3}
      i=884 | -1 | 0  | false | {'UaType':22,'Value':{'UaTypeId':'i=884','Low':1}}   | {'UaType':22,'Value':{'UaTypeId':'i=884','Low':'1'}}
      i=256 | -1 | 0  | true  | 'Guid_2'                                             | 2
      i=256 | -1 | 0  | false | {'UaType':6,'Value':2}                               | {'UaType':6,'Value':9}
      i=11  | -1 | 3  | true  | {'Value':1,'SourceTimestamp':'2026-01-02T03:04:05Z'} | {'Value':1,'ServerTimestamp':'2026-01-02T03:04:05Z'}
      i=11  | -1 | 1  | true  | {'Status':{'Code':2147483648,'Symbol':'Bad'}}        | {'Value':1,'StatusCode':0}
      i=11  | -1 | 25 | false | {'UaType':11,'Value':1,'ServerPicoseconds':9}        | {'UaType':11,'Value':1,'Status':0}
      """)
  void aFieldFollowsTheMaskAndTheEncoding(
      String type, int rank, int mask, boolean verbose, String good, String bad) {
    assertThat(
            schema(
                json("[{'name':'F','dataTypeId':'" + type + "','valueRank':" + rank + "}]"),
                options("Payload", mask, 0, 0).put("verbose", verbose)))
        .accepts(json("{'F':" + good + "}"))
        .rejects(json("{'F':" + bad + "}"), json("{}"), json("{'F':" + good + ",'G':1}"));
  }

  @Test
  void theMessageTypeDecidesHowMuchPayloadThereIs() {
    assertThat(schema(FIELDS, options("DataSetMessage", 0, 2048 + 32 + 1, 0)))
        .accepts(
            json(
                "{'DataSetWriterId':1,'MessageType':'ua-keyframe','Payload':{'T':1,'Gas':'Air_0'}}"),
            json("{'MessageType':'ua-deltaframe','Payload':{'T':1}}"),
            json("{'MessageType':'ua-keepalive'}"))
        .rejects(
            json("{'MessageType':'ua-keyframe','Payload':{'T':1}}"),
            json("{'MessageType':'ua-event'}"),
            json("{'MessageType':'ua-keepalive','Payload':{}}"),
            json("{'MessageType':'ua-keepalive','SequenceNumber':1}"),
            json("{'MessageType':'ua-deltaframe','Payload':{'T':true}}"));
    assertThat(schema(FIELDS, options("DataSetMessage", 0, 2048 + 128, 0)))
        .accepts(json("{'Payload':{'Gas':{'UaType':6,'Value':5}}}"))
        .rejects(json("{'MessageType':'ua-keepalive'}"));
  }

  @Test
  void theNetworkMaskDecidesWhichEnvelopesThereAre() {
    String payload = "{'T':1,'Gas':'Air_0'}";
    String header =
        "'DataSetWriterId':7,'DataSetWriterName':'w','SequenceNumber':9,'MetaDataVersion':{'MajorVersion':1,'MinorVersion':2},'MinorVersion':2,'Timestamp':'2026-01-02T03:04:05Z','Status':{'Code':1073741824},'MessageType':'ua-keyframe','Payload':"
            + payload;
    String envelope =
        "{'MessageId':'m','MessageType':'ua-data','PublisherId':'p','WriterGroupName':'g','DataSetClassId':'72962b91-fa75-4ae6-8d28-b404dc7daf63','Messages':[{%s}]}";
    int all = 4095 - 128;
    assertThat(schema(FIELDS, options("NetworkMessage", 0, all, 127 - 4)))
        .accepts(json(envelope.formatted(header)))
        .rejects(
            json(envelope.formatted("'PublisherId':'p'," + header)),
            json(envelope.formatted("'WriterGroupName':'g'," + header)),
            json("[{" + header + "}]"));
    assertThat(schema(FIELDS, options("NetworkMessage", 0, all, 6)))
        .accepts(json("{'PublisherId':'p','WriterGroupName':'g'," + header + "}"))
        .rejects(json(payload));
    assertThat(schema(FIELDS, options("NetworkMessage", 0, 2048, 4)))
        .accepts(json(payload))
        .rejects(json("[" + payload + "]"));
    assertThat(schema(FIELDS, options("NetworkMessage", 0, 2048, 0)))
        .accepts(json("[" + payload + "]"));
    assertThat(schema(FIELDS, options("NetworkMessage", 0, 2048, 5)))
        .accepts(json("{'MessageType':'ua-data','Messages':" + payload + "}"));
  }

  @Test
  void metadataHasItsEnvelope() {
    var message =
        (ObjectNode)
            json(
                "{'MessageId':'m','MessageType':'ua-metadata','PublisherId':'p','DataSetWriterId':1,'WriterGroupName':'g','DataSetWriterName':'w','Timestamp':'2026-01-02T03:04:05Z','MetaData':{'Name':'x'}}");
    assertThat(schema(FIELDS, options("MetaData", 0, 0, 0)))
        .accepts(message)
        .rejects(
            message.deepCopy().without("MetaData"),
            message.deepCopy().put("MessageType", "ua-data"));
  }

  @ParameterizedTest
  @CsvSource({
    "Payload,33,0,0,invalid_argument",
    "Payload,0,1,0,invalid_argument",
    "MetaData,1,0,0,invalid_argument",
    "NetworkMessage,0,0,8,invalid_argument",
    "Payload,64,0,0,capability_not_supported",
    "DataSetMessage,0,4096,0,capability_not_supported",
    "DataSetMessage,0,128,0,capability_not_supported",
    "NetworkMessage,0,0,4294967295,capability_not_supported"
  })
  void wrongMasksAreRefused(String kind, long field, long message, long network, String error) {
    tools.fails(
        error,
        "schema_generate_pubsub",
        "fields",
        FIELDS,
        "options",
        options(kind, field, message, network));
  }

  @Test
  void contradictoryArgumentsAreRefused() {
    tools.fails(
        "invalid_argument",
        "schema_generate_pubsub",
        "fields",
        FIELDS,
        "options",
        options("DataSetMessage", 0, 2048, 0).put("verbose", false));
    tools.fails(
        "invalid_argument", "schema_generate_pubsub", "options", options("Payload", 0, 0, 0));
    tools.fails(
        "invalid_argument",
        "schema_generate_pubsub",
        "metadataNodeId",
        "i=1",
        "options",
        options("Payload", 0, 0, 0));
    tools.fails(
        "invalid_argument",
        "schema_generate_pubsub",
        "fields",
        List.of(FIELDS.get(0), FIELDS.get(0)),
        "options",
        options("Payload", 0, 0, 0));
  }
}
