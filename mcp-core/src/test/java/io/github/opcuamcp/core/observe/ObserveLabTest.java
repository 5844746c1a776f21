package io.github.opcuamcp.core.observe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.Lab;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class ObserveLabTest {
  @TempDir static Path state;
  private static Lab lab;
  private static ToolHarness tools;

  @BeforeAll
  static void connect() {
    lab = Lab.shared();
    tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new CorePack())
                .settings(CoreSettings.builder().stateDir(state).server(lab.settings()).build()));
  }

  @AfterAll
  static void disconnect() {
    tools.close();
  }

  @AfterEach
  void noSubscriptionIsLeft() {
    assertThat(lab.counter(tools, "diagnostics.LiveSubscriptions")).isZero();
  }

  @Test
  void aRampIsFollowedStepByStep() {
    JsonNode changes =
        tools
            .ok(
                "WatchValues",
                "nodeIds",
                List.of(lab.node("changing")),
                "durationSeconds",
                30,
                "maximumNotifications",
                4)
            .get("changes");
    assertThat(changes.findValuesAsText("initial"))
        .containsExactly("true", "false", "false", "false");
    assertThat(changes)
        .allSatisfy(change -> assertThat(change.get("value").asDouble()).isBetween(20.0, 21.875));
    assertThat(changes.findValuesAsText("value")).doesNotHaveDuplicates();
  }

  @Test
  void badAndRefusedVariablesAreData() {
    JsonNode reply =
        tools.ok(
            "WatchValues",
            "nodeIds",
            List.of(lab.node("badStatus"), "ns=1;s=Nothing"),
            "durationSeconds",
            30,
            "maximumNotifications",
            1);
    assertThat(reply.at("/changes/0/statusCode").asText()).isEqualTo("BadSensorFailure");
    assertThat(reply.at("/changes/0/value").isNull()).isTrue();
    assertThat(reply.at("/refused/0/statusCode").asText()).isEqualTo("BadNodeIdUnknown");
  }

  @Test
  void theRetainedAlarmIsListedAndNotAcknowledged() {
    for (JsonNode reply :
        List.of(tools.ok("ListAlarms"), tools.ok("ListAlarms", "nodeId", lab.node("gms")))) {
      assertThat(reply.get("refreshCompleted").asBoolean()).isTrue();
      assertThat(reply.get("alarms")).hasSize(1);
      JsonNode alarm = reply.at("/alarms/0");
      assertThat(alarm.get("conditionId").asText()).isEqualTo(lab.node("alarm"));
      assertThat(alarm.get("message").asText()).isEqualTo("Room temperature above 22 °C");
      assertThat(alarm.get("severity").asInt()).isEqualTo(600);
      assertThat(alarm.get("active")).isEqualTo(BooleanNode.TRUE);
      assertThat(alarm.get("acknowledged")).isEqualTo(BooleanNode.FALSE);
    }
    assertThat(lab.counter(tools, "calls.Acknowledge")).isZero();
  }
}
