package io.github.opcuamcp.core.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.Guice;
import com.google.inject.Injector;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.RunningCall;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.settings.EndpointUrl;
import io.github.opcuamcp.core.settings.Permission;
import io.github.opcuamcp.core.settings.Rule;
import io.github.opcuamcp.core.settings.ServerOptions;
import io.github.opcuamcp.core.settings.ServerSettings;
import io.github.opcuamcp.core.settings.UserIdentity;
import io.github.opcuamcp.core.settings.ValueLimits;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.Change;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Effect;
import io.github.opcuamcp.core.tool.ServerIdentity;
import io.github.opcuamcp.testkit.FakeServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SettingsPolicyTest {
  @Test
  void aChangeOfNoKnownKindIsNotSentToTheWriteRules() {
    var server =
        new ServerSettings(
            "line",
            EndpointUrl.parse("opc.tcp://line.invalid:4840"),
            Optional.empty(),
            Optional.empty(),
            new UserIdentity.Anonymous(),
            true,
            List.of(
                Rule.of(
                    "nsu=urn:fake;s=*",
                    new ValueLimits(Optional.empty(), Optional.empty(), List.of(), Map.of()))),
            List.of(),
            ServerOptions.NONE);
    var fake = new FakeServer();
    Injector injector =
        Guice.createInjector(
            ToolSet.builder()
                .settings(CoreSettings.builder().server(server).allow(Permission.PLANT).build())
                .lend(fake.lend("line"))
                .module());
    try (ToolSet unused = injector.getInstance(ToolSet.class)) {
      ServerIdentity identity =
          injector
              .getInstance(Sessions.class)
              .borrow(Optional.empty(), RunningCall.of(Caller.LOCAL, Duration.ofSeconds(30)))
              .identity();
      Change change =
          Change.builder(Effect.PLANT, "Restart", identity, "nsu=urn:fake;s=Oven").build();
      Decision decision =
          injector
              .getInstance(Policy.class)
              .decide(
                  new Access(
                      Caller.LOCAL, "restart", Effect.PLANT, Json.object(), Optional.of(change)));
      assertThat(decision.permitted()).isFalse();
      assertThat(decision.toString())
          .contains("No rule can permit it")
          .doesNotContain("servers.line.write");
    }
  }
}
