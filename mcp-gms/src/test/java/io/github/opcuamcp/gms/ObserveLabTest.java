package io.github.opcuamcp.gms;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.testkit.ToolHarness;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObserveLabTest extends LabFixture {
  /** A drop past the limit is an error that keeps its data, and a busy machine can cause one. */
  private JsonNode observe(Object... more) {
    Reply reply = tools.call("gms_observe", ToolHarness.arguments(onCell(more)));
    assertThat(reply.structured()).as(reply.text()).isTrue();
    assertThat(reply.error()).isEqualTo(reply.json().get("droppedNotifications").asInt() > 0);
    return reply.json();
  }

  @Test
  void dataHasInitialValuesAndTheRamp() {
    JsonNode reply = observe("durationSeconds", 30, "maximumNotifications", 28);
    assertThat(reply.get("changes")).hasSize(28);
    assertThat(
            reply
                .get("changes")
                .valueStream()
                .filter(change -> !change.get("initial").asBoolean())
                .map(change -> change.get("nodeId").asText()))
        .isNotEmpty()
        .containsOnly(lab.node("changing"));
    assertThat(
            reply
                .get("changes")
                .valueStream()
                .filter(
                    change ->
                        change.get("nodeId").asText().equals(lab.node("expiredQualification")))
                .map(change -> change.at("/reading/DataValue/Value").asDouble()))
        .containsExactly(-4.25);
    assertThat(reply.findValuesAsText("label")).contains("Automatic", "NotQualified");
  }

  @Test
  void initialValuesAloneDoNotFillASmallLimit() {
    JsonNode reply = observe("durationSeconds", 30, "maximumNotifications", 2);
    assertThat(reply.get("changes").findValuesAsText("nodeId"))
        .containsExactly(lab.node("changing"), lab.node("changing"));
    assertThat(reply.get("initialValues").size()).isGreaterThan(15);
  }

  @Test
  void eventsCarryTheirResultAndNoNullFields() {
    JsonNode reply = observe("kind", "Events", "durationSeconds", 30, "maximumNotifications", 3);
    assertThat(reply.findValuesAsText("eventType"))
        .hasSize(3)
        .isSubsetOf(lab.node("resultReadyEventType"), lab.node("intermediateEventType"));
    assertThat(reply.findValuesAsText("ResultId")).hasSize(3);
    assertThat(reply.findValues("fields"))
        .allSatisfy(
            fields -> assertThat(fields).noneMatch(field -> field.at("/value/Value").isNull()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Data", "Events", "IntermediateResults"})
  void defaultsFitASmallBudget(String kind) {
    assertRows(
        ok("gms_observe", "kind", kind, "maximumResponseBytes", 50_000),
        "/completionReason WindowElapsed\n/droppedNotifications 0");
  }

  @Test
  void briefLeavesOutInitialValuesAndResultContent() {
    JsonNode data = observe("brief", true, "durationSeconds", 30, "maximumNotifications", 2);
    assertThat(data.findValuesAsText("nodeId"))
        .containsExactly(lab.node("changing"), lab.node("changing"));
    for (String kind : List.of("Events", "IntermediateResults")) {
      JsonNode events =
          observe("kind", kind, "brief", true, "durationSeconds", 30, "maximumNotifications", 1);
      assertThat(events.findValuesAsText("ResultId")).hasSize(1);
      assertThat(events.findValues("ResultContent")).isEmpty();
    }
  }

  @Test
  void theRetainedAlarmIsRefreshed() {
    JsonNode reply =
        ok("gms_observe", "kind", "Conditions", "durationSeconds", 30, "maximumNotifications", 1);
    assertRows(
        reply,
        "/refreshCompleted true\n/events/0/nativeSensorWarning true\n/events/0/sensorErrorCode W-301\n/events/0/conditionId "
            + lab.node("alarm"));
    assertThat(lab.counter(tools, "calls.Acknowledge") + lab.counter(tools, "calls.Confirm"))
        .isZero();
  }

  @Test
  void intermediateResultsGiveTheNamedCharacteristics() {
    int namespace = NodeAddress.parse(lab.node("gms")).namespaceIndex();
    assertRows(
        observe(
            "kind",
            "IntermediateResults",
            "durationSeconds",
            30,
            "maximumNotifications",
            1,
            "characteristics",
            List.of(
                Map.of("name", "Bore", "namespaceIndex", namespace),
                Map.of("name", "Bore", "namespaceIndex", 1))),
        """
        /subscriptionReady true
        /completionReason LimitReached
        /events/0/programName Housing
        /events/0/result/Value/Value/ResultMetaData/IsPartial true
        /events/0/characteristics/0/identifier/Value/Value Bore
        /events/0/characteristics/0/nominal/Value/Value 25.0
        /events/0/characteristics/0/upperTolerance/Value/Value 25.03125
        /events/0/characteristics/0/lowerToleranceForm/label LimitValue
        /events/0/characteristics/0/engineeringUnits/Value/Value/DisplayName/Text mm
        /events/0/characteristics/0/formula {"Value":null}
        /events/0/characteristics/1/resultValue {"Value":null}
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Events", "IntermediateResults"})
  void aQuietWindowSucceedsEmpty(String kind) {
    assertRows(
        tools.ok(
            "gms_observe",
            "systemNodeId",
            lab.node("vendorGms"),
            "kind",
            kind,
            "durationSeconds",
            2),
        "/events []\n/completionReason WindowElapsed\n/limitReached false");
  }
}
