package io.github.opcuamcp.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.value.UaTimes;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantNamespace;
import io.github.opcuamcp.demo.plant.PlantTypes;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.TcpProxy;
import io.netty.buffer.Unpooled;
import java.security.NoSuchAlgorithmException;
import java.security.Signature;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.milo.opcua.sdk.client.OpcUaClient;
import org.eclipse.milo.opcua.sdk.client.OpcUaClientConfig;
import org.eclipse.milo.opcua.sdk.client.typetree.LazyClientDataTypeTreeSeed;
import org.eclipse.milo.opcua.sdk.core.types.DynamicStructType;
import org.eclipse.milo.opcua.sdk.server.nodes.UaVariableNode;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.UaSerializationException;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.EncodingContext;
import org.eclipse.milo.opcua.stack.core.encoding.binary.OpcUaBinaryDecoder;
import org.eclipse.milo.opcua.stack.core.security.CertificateValidator;
import org.eclipse.milo.opcua.stack.core.security.SecurityAlgorithm;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.StructureType;
import org.eclipse.milo.opcua.stack.core.types.enumerated.TimestampsToReturn;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.Range;
import org.eclipse.milo.opcua.stack.core.types.structured.StructureDefinition;
import org.eclipse.milo.opcua.stack.core.util.EndpointUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Each test shows a fault of Milo that we work around, and names the workaround. When an upgrade
 * makes one fail, that code can go.
 */
class MiloFaultsTest {
  static final EncodingContext CONTEXT = DefaultEncodingContext.INSTANCE;
  static final NodeId STATE = NodeIds.Server_ServerStatus_State;
  static DemoPlant plant;

  @BeforeAll
  static void start() {
    plant = DemoPlant.start();
  }

  @AfterAll
  static void stop() {
    plant.close();
  }

  private static OpcUaBinaryDecoder decoder(String hex) {
    return new OpcUaBinaryDecoder(CONTEXT)
        .setBuffer(Unpooled.wrappedBuffer(HexFormat.of().parseHex(hex.replace(" ", ""))));
  }

  private static OpcUaClient through(TcpProxy proxy, int keepAliveMillis) throws UaException {
    EndpointDescription endpoint = OpcUaClient.create(plant.url()).getConfig().getEndpoint();
    return OpcUaClient.create(
            OpcUaClientConfig.builder()
                .setEndpoint(
                    EndpointUtil.updateUrl(
                        endpoint, "127.0.0.1", EndpointUrl.parse(proxy.url()).port()))
                .setKeepAliveInterval(uint(keepAliveMillis))
                .setKeepAliveTimeout(uint(keepAliveMillis))
                .setKeepAliveFailuresAllowed(uint(1))
                .build())
        .connect();
  }

  @Test
  void serverText_bytesThatAreNoUtf8AreReplaced() {
    assertThat(decoder("02000000 d66c").decodeString()).isEqualTo("\uFFFDl");
  }

  @Test
  void wireDecoder_anUnsetMatrixAndAReservedTypeFailTheirMessage() {
    assertThatThrownBy(decoder("cb 00000000 02000000 02000000 03000000")::decodeVariant)
        .isInstanceOf(UaSerializationException.class);
    assertThatThrownBy(decoder("1a 01000000 ff")::decodeVariant)
        .isInstanceOf(UaSerializationException.class);
  }

  @Test
  void wireContext_aResponseThatCannotBeDecodedClosesTheConnection() throws Exception {
    NodeId node =
        plant
            .namespace()
            .variable(NodeIds.ObjectsFolder, "Pinned", NodeIds.String, "pin")
            .getNodeId();
    try (var proxy = new TcpProxy(plant.port())) {
      OpcUaClient client = through(proxy, 5000);
      proxy.disguise("\14\3\0\0\0pin", "\77\3\0\0\0pin");
      assertThatThrownBy(() -> client.readValue(0, TimestampsToReturn.Both, node))
          .hasMessageContaining("connection closed");
      var unused = client.disconnectAsync();
    }
  }

  @Test
  void atMostOnceTransport_aSilentKeepAliveEndsARequestThatHasTimeLeft() throws Exception {
    try (var proxy = new TcpProxy(plant.port())) {
      OpcUaClient client = through(proxy, 200);
      proxy.stall();
      assertThatThrownBy(() -> client.readValue(0, TimestampsToReturn.Both, STATE))
          .hasMessageContaining("connection closed");
      var unused = client.disconnectAsync();
    }
  }

  @Test
  void atMostOnceTransport_aCancelledWriteIsSentAfterTheReconnect() throws Exception {
    UaVariableNode node =
        PlantNamespace.writable(
            plant.namespace().variable(NodeIds.ObjectsFolder, "Late", NodeIds.Int32, 0));
    try (var proxy = new TcpProxy(plant.port())) {
      OpcUaClient client = through(proxy, 5000);
      proxy.refuse();
      Eventually.holds(() -> assertThat(client.getSessionAsync()).isNotDone());
      client
          .writeValuesAsync(List.of(node.getNodeId()), List.of(DataValue.valueOnly(new Variant(1))))
          .cancel(true);
      proxy.heal();
      Eventually.holds(() -> assertThat(node.getValue().value().value()).isEqualTo(1));
      client.disconnect();
    }
  }

  @Test
  void connector_theDefaultValidatorTrustsEveryone() throws Exception {
    assertThat(OpcUaClient.create(plant.url()).getConfig().getCertificateValidator())
        .isInstanceOf(CertificateValidator.InsecureCertificateValidator.class);
  }

  @Test
  void binaryStructures_trailingBytesAreIgnored() {
    ExtensionObject longer =
        ExtensionObject.of(ByteString.of(new byte[17]), NodeIds.Range_Encoding_DefaultBinary);
    assertThat(longer.decode(CONTEXT)).isEqualTo(new Range(0.0, 0.0));
  }

  @Test
  void binaryStructures_anAbsentOptionalFieldBeforeAPresentOneGetsTheWrongMask() throws Exception {
    NodeId type =
        new PlantTypes(plant.namespace())
            .structure(
                "Pinned",
                StructureType.StructureWithOptionalFields,
                PlantTypes.field("B", NodeIds.String, -1, true),
                PlantTypes.field("C", NodeIds.String, -1, true));
    OpcUaClient client = OpcUaClient.create(plant.url()).connect();
    var value =
        new DynamicStructType(
            client.getDataTypeTree().getDataType(type), new LinkedHashMap<>(Map.of("C", "c")));
    assertThat(
            ((ByteString)
                    ExtensionObject.encode(client.getDynamicEncodingContext(), value).getBody())
                .bytesOrEmpty()[0])
        .isNotEqualTo((byte) 2);
    client.disconnect();
  }

  @Test
  void uaTimes_aTimeBefore1970IsASecondOff() {
    Instant time = Instant.parse("1969-12-31T23:59:58.5Z");
    assertThat(UaTimes.dateTime(time).getJavaInstant()).isNotEqualTo(time);
  }

  @Test
  void definitions_theSeedListsInheritedFieldsBackwards() {
    List<String> first = new ArrayList<>();
    LazyClientDataTypeTreeSeed.createSeedTree()
        .traverse(
            type -> {
              if (type.getNodeId().equals(NodeIds.EnumField)) {
                first.add(
                    ((StructureDefinition) type.getDataTypeDefinition()).getFields()[0].getName());
              }
            });
    assertThat(first).singleElement().isNotEqualTo("Value");
  }

  @Test
  void rsaPssProvider_theAlgorithmsAreAskedForByNamesThatTheJdkLacks() {
    assertThatThrownBy(
            () ->
                Signature.getInstance(
                    SecurityAlgorithm.RsaSha256Pss.getTransformation(), "SunRsaSign"))
        .isInstanceOf(NoSuchAlgorithmException.class);
  }
}
