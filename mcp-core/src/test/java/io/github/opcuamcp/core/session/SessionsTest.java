package io.github.opcuamcp.core.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.Glob;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.UserIdentity;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.security.SecurityPolicy;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.enumerated.MessageSecurityMode;
import org.eclipse.milo.opcua.stack.core.types.enumerated.UserTokenType;
import org.eclipse.milo.opcua.stack.core.types.structured.EndpointDescription;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.ReadResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.UserTokenPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionsTest {
  @TempDir Path state;
  final FakeServer server = new FakeServer();

  private List<String> variables(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                NodeAddress.of(
                        server.nodes().variable(NodeIds.ObjectsFolder, "V" + i, NodeIds.Int32, i))
                    .toString())
        .toList();
  }

  @Test
  void readsAreSplitByThePublishedLimit() {
    server
        .nodes()
        .set(
            NodeIds.Server_ServerCapabilities_OperationLimits_MaxNodesPerRead,
            AttributeId.Value,
            uint(10));
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      List<String> nodes = variables(25);
      tools.ok("ReadValues", "nodeIds", nodes);
      assertThat(server.requests(ReadRequest.class))
          .allMatch(request -> request.getNodesToRead().length <= 10);
      server.forgetRequests();
      assertThat(
              tools.ok("ReadValues", "nodeIds", nodes).findValues("value").stream()
                  .map(JsonNode::asInt))
          .isEqualTo(IntStream.range(0, 25).boxed().toList());
      assertThat(
              server.requests(ReadRequest.class).stream()
                  .map(request -> request.getNodesToRead().length))
          .containsExactly(10, 10, 5);
    }
  }

  @Test
  void anUnpublishedLimitIsFoundByHalving() {
    server.on(
        ReadRequest.class,
        request -> {
          if (request.getNodesToRead().length > 4) {
            throw FakeServer.fault(StatusCodes.Bad_TooManyOperations);
          }
          return server.nodes().read(request);
        });
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      assertThat(tools.ok("ReadValues", "nodeIds", variables(25)).at("/results/24/value").asInt())
          .isEqualTo(24);
    }
  }

  @Test
  void tooFewResultsAreAnErrorAndNotShiftedValues() {
    List<String> nodes = variables(3);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      tools.ok("GetConnectionStatus");
      server.on(
          ReadRequest.class,
          request ->
              new ReadResponse(
                  FakeServer.good(),
                  Arrays.copyOfRange(server.nodes().read(request).getResults(), 1, 3),
                  null));
      tools.fails("service", "ReadValues", "nodeIds", nodes);
    }
  }

  @Test
  void aFullReplySaysWhereToGoOn() {
    List<String> nodes = variables(40);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state).maxReplyBytes(2000))) {
      List<Integer> values = new ArrayList<>();
      for (boolean complete = false; !complete; ) {
        JsonNode page = tools.ok("ReadValues", "nodeIds", nodes.subList(values.size(), 40));
        complete = page.get("complete").asBoolean();
        assertThat(page.path("nextIndex").asInt(page.get("results").size()))
            .isEqualTo(page.get("results").size());
        page.findValues("value").forEach(value -> values.add(value.asInt()));
      }
      assertThat(values).isEqualTo(IntStream.range(0, 40).boxed().toList());
    }
  }

  @Test
  void aReadThatLosesItsSessionStartsOverWithTheNewNamespaces() {
    variables(1);
    server.nodes().set(new NodeId(2, "V0"), AttributeId.Value, 222);
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      assertThat(tools.ok("ReadValue", "nodeId", "nsu=urn:fake;s=V0").get("value").asInt())
          .isZero();
      server.on(
          ReadRequest.class,
          request -> {
            server
                .namespaces("urn:new", FakeServer.NAMESPACE)
                .on(ReadRequest.class, server.nodes()::read)
                .restart();
            throw FakeServer.fault(StatusCodes.Bad_SessionIdInvalid);
          });
      assertThat(tools.ok("ReadValue", "nodeId", "nsu=urn:fake;s=V0").get("value").asInt())
          .isEqualTo(222);
    }
  }

  @Test
  void aStalledServerDoesNotHoldUpAnother() {
    var stalled = new FakeServer();
    var release = new CountDownLatch(1);
    stalled.on(
        ReadRequest.class,
        request -> {
          release.await();
          return stalled.nodes().read(request);
        });
    variables(1);
    try (var tools =
        ToolHarness.of(
            Fixtures.core(Fixtures.settings(state))
                .lend(server.lend("Good"))
                .lend(stalled.lend("stalled")))) {
      var waiting =
          CompletableFuture.supplyAsync(
              () -> tools.ok("ReadNode", "nodeId", "i=85", "sessionName", "stalled"),
              task -> new Thread(task).start());
      Eventually.holds(() -> assertThat(stalled.requests(ReadRequest.class)).isNotEmpty());
      tools.ok("ReadValue", "nodeId", "ns=1;s=V0", "sessionName", "GOOD");
      assertThat(
              tools.fails("invalid_argument", "ReadValue", "nodeId", "i=1").get("message").asText())
          .contains("Good, stalled");
      assertThat(waiting).isNotDone();
      release.countDown();
      waiting.join();
    }
  }

  @Test
  void aBadArgumentUsesNoSession() {
    try (ToolHarness tools = Fixtures.on(server, Fixtures.writing(state))) {
      tools.fails("invalid_argument", "ReadValue", "nodeId", "ns=two;s=Oven");
      tools.fails("invalid_argument", "WriteValue", "nodeId", "ns=two;s=Oven", "value", "{");
      assertThat(server.requests(UaRequestMessageType.class)).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "opc.tcp://10.0.0.*:4840,opc.tcp://10.0.0.7,true",
    "opc.tcp://10.0.0.*:4840,OPC.TCP://10.0.0.7:4840/UA,true",
    "opc.tcp://10.0.0.*:4840,opc.tcp://10.0.0.7:4841,false",
    "opc.tcp://10.0.0.*:4840,opc.tcp://10.0.0.example.org:4840,false",
    "opc.tcp://*.plant.invalid:*,opc.tcp://x.invalid:1/a.plant.invalid:1,false",
    "opc.tcp://*.plant.invalid:*,opc.tcp://a.plant.invalid:1,true"
  })
  void endpointPatternsMatchPartByPart(String pattern, String url, boolean matches) {
    assertThat(EndpointUrl.parse(url).matches(new Glob(pattern))).isEqualTo(matches);
  }

  @Test
  void aPasswordNeverTravelsInClear() {
    Target user =
        Target.of(
            ServerSettings.of("a", "opc.tcp://a.invalid")
                .withIdentity(new UserIdentity.Username("operator", () -> "secret")));
    UserTokenPolicy[] clear = {
      new UserTokenPolicy("u", UserTokenType.UserName, null, null, SecurityPolicy.None.getUri())
    };
    BiFunction<MessageSecurityMode, SecurityPolicy, EndpointDescription> endpoint =
        (mode, policy) ->
            new EndpointDescription(
                FakeServer.URL, null, null, mode, policy.getUri(), clear, null, ubyte(0));
    assertThatThrownBy(
            () ->
                Endpoints.passwordPolicy(
                    endpoint.apply(MessageSecurityMode.None, SecurityPolicy.None), user))
        .hasMessageContaining("unencrypted");
    assertThatThrownBy(
            () ->
                Endpoints.passwordPolicy(
                    endpoint.apply(MessageSecurityMode.Sign, SecurityPolicy.Basic256Sha256), user))
        .hasMessageContaining("unencrypted");
    assertThat(
            Endpoints.passwordPolicy(
                endpoint.apply(MessageSecurityMode.SignAndEncrypt, SecurityPolicy.Basic256Sha256),
                user))
        .isSameAs(clear[0]);
  }
}
