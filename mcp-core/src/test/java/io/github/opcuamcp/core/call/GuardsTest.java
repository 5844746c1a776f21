package io.github.opcuamcp.core.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.google.inject.Guice;
import com.google.inject.Injector;
import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.audit.OpenIntents;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.policy.SettingsPolicy;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.tool.AnyTool;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.ChangeTool;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.Permit;
import io.github.opcuamcp.core.tool.Proposal;
import io.github.opcuamcp.core.tool.ServerIdentity;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.UaRequestMessageType;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.CallRequest;
import org.eclipse.milo.opcua.stack.core.types.structured.WriteRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What stands between a tool, ours or anyone's, and a write. */
class GuardsTest {
  record Nothing() {}

  record Reader(Runnable work, Effect effect) implements Tool<Nothing, Nothing> {
    @Override
    public ToolSpec spec() {
      return ToolSpec.of(effect, "probe", "Probe", "Tries it.");
    }

    @Override
    public Nothing call(Nothing arguments, ToolCall call) {
      work.run();
      return arguments;
    }
  }

  record Changer(Effect declared, Supplier<Change> change, Consumer<Permit> apply)
      implements ChangeTool<Nothing, Nothing> {
    @Override
    public ToolSpec spec() {
      return ToolSpec.of(declared, "probe", "Probe", "Tries it.");
    }

    @Override
    public Proposal<Nothing> describe(Nothing arguments, ToolCall call) {
      return Proposal.of(
          change.get(),
          permit -> {
            apply.accept(permit);
            return arguments;
          });
    }
  }

  @TempDir Path state;
  final FakeServer server = new FakeServer();
  final NodeId node = server.nodes().variable(NodeIds.ObjectsFolder, "V", NodeIds.Double, 0.0);
  Sessions sessions;

  private ToolHarness with(AnyTool<?, ?> tool, UnaryOperator<ToolSet.Builder> more) {
    Injector injector =
        Guice.createInjector(
            more.apply(
                    Fixtures.core(Fixtures.writing(state).server("a", FakeServer.URL))
                        .lend(server.lend("a"))
                        .lend(new FakeServer().lend("b"))
                        .add("core", tool))
                .module());
    sessions = injector.getInstance(Sessions.class);
    return new ToolHarness(injector.getInstance(ToolSet.class), CallContext.of(Caller.LOCAL));
  }

  private Reply run(AnyTool<?, ?> tool) {
    try (ToolHarness tools = with(tool, builder -> builder)) {
      return tools.call("probe", Json.object());
    }
  }

  private UaSession session(String name) {
    return sessions.borrow(Optional.of(name), RunningCall.of(Caller.LOCAL, Duration.ofSeconds(30)));
  }

  private Supplier<Change> change(Effect effect, String on) {
    return () -> Change.builder(effect, "Try", session(on).identity(), "i=1").build();
  }

  private void write(Permit permit) {
    session("a").write(permit, node, new Variant(1.0));
  }

  private List<UaRequestMessageType> changesSent() {
    return server.requests(UaRequestMessageType.class).stream()
        .filter(request -> request instanceof WriteRequest || request instanceof CallRequest)
        .toList();
  }

  @Test
  void onlyTheRunnersPermitForAPlantChangeOnThatServerWrites() {
    assertThat(
            Stream.of(
                run(new Reader(() -> write(() -> null), Effect.READ)),
                run(
                    new Reader(
                        () -> session("a").invoke(null, new CallMethodRequest(node, node, null)),
                        Effect.LOCAL)),
                run(new Changer(Effect.LOCAL, change(Effect.LOCAL, "a"), this::write)),
                run(new Changer(Effect.PLANT, change(Effect.PLANT, "b"), this::write)),
                run(
                    new Changer(
                        Effect.PLANT,
                        () ->
                            Change.builder(
                                    Effect.PLANT,
                                    "Try",
                                    ServerIdentity.of("a", FakeServer.URL),
                                    "i=1")
                                .build(),
                        this::write))))
        .allSatisfy(reply -> assertThat(reply.text()).contains("denied", "permit"));
    assertThat(changesSent()).isEmpty();
    assertThat(run(new Changer(Effect.PLANT, change(Effect.PLANT, "a"), this::write)).error())
        .isFalse();
    assertThat(changesSent()).hasSize(1);
  }

  @Test
  void aPermitEndsWithItsOutcome() {
    List<Permit> kept = new ArrayList<>();
    List<Permit.Outcome> deferred = new ArrayList<>();
    Consumer<Permit> keep =
        permit -> {
          if (kept.add(permit) && kept.size() == 2) {
            deferred.add(permit.deferOutcome());
          }
        };
    try (ToolHarness tools =
        with(new Changer(Effect.PLANT, change(Effect.PLANT, "a"), keep), builder -> builder)) {
      tools.ok("probe");
      assertThatThrownBy(() -> write(kept.get(0))).hasMessageContaining("has ended");
      tools.ok("probe");
      write(kept.get(1));
      deferred.get(0).succeeded();
      assertThatThrownBy(() -> write(kept.get(1))).hasMessageContaining("has ended");
    }
    assertThat(changesSent()).hasSize(1);
  }

  @Test
  void aChangeBeyondTheDeclaredEffectIsNotMade() {
    assertThat(run(new Changer(Effect.LOCAL, change(Effect.PLANT, "a"), this::write)).error())
        .isTrue();
    assertThat(changesSent()).isEmpty();
  }

  @Test
  void aPlantToolMustBeAChangeTool() {
    assertThatThrownBy(() -> run(new Reader(() -> {}, Effect.PLANT)))
        .hasMessageContaining("must be a ChangeTool");
  }

  @Test
  void onlyReadsAreRetried() {
    var runs = new AtomicInteger();
    Runnable losing =
        () -> {
          runs.incrementAndGet();
          throw new ToolException(ErrorKind.ENDPOINT_OFFLINE, "Lost.")
              .withDetail(ErrorKind.CONNECTION_LOST, BooleanNode.TRUE);
        };
    assertThat(
            Stream.<AnyTool<?, ?>>of(
                new Reader(losing, Effect.READ),
                new Reader(losing, Effect.LOCAL),
                new Changer(Effect.PLANT, change(Effect.PLANT, "a"), permit -> losing.run())))
        .map(tool -> run(tool).error() ? runs.getAndSet(0) : -1)
        .containsExactly(2, 1, 1);
  }

  @Test
  void thePolicyLooksAgainAfterTheApproval() {
    var revoked = new AtomicBoolean();
    try (ToolHarness tools =
        ToolHarness.of(
            Fixtures.core(Fixtures.settings(state))
                .lend(server.lend("a"))
                .policy(
                    access ->
                        revoked.get() ? Decision.deny("Revoked.", "") : Decision.permit("test"))
                .approver(request -> !revoked.getAndSet(true)))) {
      assertThat(tools.fails("denied", "WriteValue", "nodeId", "ns=1;s=V", "value", 1).toString())
          .contains("Revoked");
    }
    assertThat(changesSent()).isEmpty();
  }

  @Test
  void aLookAlikeServerGainsNoPermission() {
    var policy =
        new SettingsPolicy(
            Fixtures.settings(state)
                .server(
                    ServerSettings.of("line", FakeServer.URL)
                        .withRules(List.of(Rule.of("i=1")), List.of()))
                .build());
    BiPredicate<Set<String>, Set<String>> permits =
        (same, alike) ->
            policy
                .decide(
                    new Access(
                        Caller.LOCAL,
                        "WriteValue",
                        Effect.PLANT,
                        Json.object(),
                        Optional.of(
                            Change.builder(
                                    Effect.PLANT,
                                    "Write",
                                    new ServerIdentity("x", "opc.tcp://x.invalid:1", same, alike),
                                    "i=1")
                                .kind(Change.Kind.WRITE)
                                .build())))
                .permitted();
    assertThat(permits.test(Set.of("line"), Set.of())).isTrue();
    assertThat(permits.test(Set.of(), Set.of("line"))).isFalse();
  }

  @Test
  void aHostFilterSeesResourceReadsAndItsRefusalsAreRecorded() throws IOException {
    ToolFilter filter =
        (invocation, next) -> {
          if (invocation.spec().name().equals("probe")) {
            return Reply.of(ToolException.denied("Not at night.", ""));
          } else if (invocation.arguments().path("uri").asText().endsWith("/a")) {
            throw ToolException.denied("Not that server.", "");
          }
          return next.get().with(Json.object().put("masked", true));
        };
    try (ToolHarness tools =
        with(new Reader(() -> {}, Effect.READ), builder -> builder.filter(filter))) {
      tools.fails("denied", "probe");
      assertThatThrownBy(() -> tools.tools().read("opcua://sessions/a", tools.context()))
          .hasMessage("Not that server.");
      assertThat(tools.tools().read("opcua://sessions/b", tools.context()))
          .isEqualTo("{\"masked\":true}");
    }
    assertThat(Fixtures.audit(state))
        .map(record -> record.get("tool").asText() + ": " + record.get("reason").asText())
        .containsExactly("probe: Not at night.", "opcua://sessions/a: Not that server.");
  }

  @Test
  void anIntentWithoutAnOutcomeIsListed() throws IOException {
    run(new Changer(Effect.PLANT, change(Effect.PLANT, "a"), this::write));
    run(new Changer(Effect.PLANT, change(Effect.PLANT, "a"), Permit::deferOutcome));
    assertThat(OpenIntents.in(state.resolve("audit.jsonl")))
        .map(record -> record.get("seq").asInt())
        .containsExactly(3);
  }
}
