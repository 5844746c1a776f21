package io.github.opcuamcp.core.call;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.inject.Provider;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.ua.method.MethodCalls;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.settings.ApprovalMode;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.CallRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallResponse;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What refuses a tool refuses the tools that do its work, and a method needs a permit or a
 * declaration.
 */
class SiblingsTest {
  @TempDir Path state;

  final FakeServer server = new FakeServer();
  final List<Map<String, Object>> writes =
      Stream.of("Low", "High")
          .map(
              name ->
                  Map.<String, Object>of(
                      "nodeId",
                      server
                          .nodes()
                          .variable(NodeIds.ObjectsFolder, name, NodeIds.Double, 0.0)
                          .toParseableString(),
                      "value",
                      1))
          .toList();

  private ToolSet.Builder core() {
    return Fixtures.core(
            Fixtures.settings(state).allow(Permission.PLANT).approval(ApprovalMode.OFF))
        .lend(server.lend("plc"));
  }

  private static boolean isWriteOfHigh(String tool, JsonNode arguments) {
    return tool.equals("WriteValue") && arguments.get("nodeId").asText().endsWith("High");
  }

  private void requireOnlyHighRefused(ToolSet.Builder builder) {
    try (ToolHarness tools = ToolHarness.of(builder)) {
      tools.fails("denied", "WriteValues", "writes", writes);
      assertThat(server.requests(WriteRequest.class)).isEmpty();
      tools.ok("WriteValues", "writes", writes.subList(0, 1));
      assertThat(server.requests(WriteRequest.class)).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPolicySeesTheCallsThatWouldDoTheSame(boolean onlyWithTheChange) {
    requireOnlyHighRefused(
        core()
            .policy(
                access ->
                    isWriteOfHigh(access.tool(), access.arguments())
                            && access.change().isPresent() == onlyWithTheChange
                        ? Decision.deny("No.", "")
                        : Decision.permit("yes")));
  }

  @Test
  void soDoesAFilter() {
    requireOnlyHighRefused(
        core()
            .filter(
                (invocation, next) ->
                    isWriteOfHigh(invocation.spec().name(), invocation.arguments())
                        ? Reply.of(ToolException.denied("No.", ""))
                        : next.get()));
  }

  @Test
  void whatRefusesMethodCallsRefusesAResponseToAnAlarm() {
    try (ToolHarness tools =
        ToolHarness.of(
            core()
                .policy(
                    access ->
                        access.tool().equals("CallMethod")
                                && access.arguments().get("methodId").asText().equals("i=9111")
                            ? Decision.deny("No calls.", "")
                            : Decision.permit("yes")))) {
      assertThat(
              tools
                  .fails(
                      "denied",
                      "RespondToAlarm",
                      "conditionId",
                      "Line/Alarm",
                      "eventIdBase64",
                      "AQ==",
                      "action",
                      "acknowledge",
                      "comment",
                      "")
                  .get("message")
                  .asText())
          .isEqualTo("No calls.");
    }
  }

  record Method(@Doc("Any.") NodeAddress method) {}

  record Asks(Provider<Sessions> sessions) implements Tool<Method, Method> {
    @Override
    public ToolSpec spec() {
      return ToolSpec.readOnly("ask", "Ask", "Calls a method.").readingWith("GetState");
    }

    @Override
    public Method call(Method arguments, ToolCall call) {
      UaSession session = sessions.get().borrow(Optional.empty(), call).forCleanup();
      MethodCalls.call(
          session,
          MethodCalls.request(
              NodeIds.ObjectsFolder, session.resolve(arguments.method(), "method")));
      return arguments;
    }
  }

  @Test
  void onlyADeclaredMethodIsCalledWithoutAPermit() {
    Stream.of("GetState", "Start")
        .forEach(
            name ->
                server
                    .nodes()
                    .child(NodeIds.ObjectsFolder, NodeIds.HasComponent, NodeClass.Method, name));
    server.on(
        CallRequest.class,
        request ->
            new CallResponse(
                FakeServer.good(),
                new CallMethodResult[] {new CallMethodResult(StatusCode.GOOD, null, null, null)},
                null));
    try (ToolHarness tools =
        ToolHarness.of(
            core()
                .add(
                    binder ->
                        ToolBinder.in(binder, "core")
                            .tool(new Asks(binder.getProvider(Sessions.class)))))) {
      assertThat(tools.fails("denied", "ask", "method", "Start").get("hint").asText())
          .contains("readingWith");
      assertThat(server.requests(CallRequest.class)).isEmpty();
      tools.ok("ask", "method", "GetState");
      assertThat(server.requests(CallRequest.class)).hasSize(1);
    }
  }
}
