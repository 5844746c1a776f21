package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.LabServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar against the lab's factory. */
@Tag("interop")
class FactoryIT {
  @TempDir Path state;

  private String settings(LabServer server) throws IOException {
    return Files.writeString(
            state.resolve("settings.yaml"),
            "servers: {it: {url: '" + server.url() + "', securityMode: None}}")
        .toString();
  }

  private HostProcess serve(LabServer server) throws IOException {
    return HostProcess.serve(state, "--config", settings(server), "--max-reply-bytes", "50000");
  }

  @Test
  void aMachinesOwnAlarmsAreListed() throws IOException {
    try (LabServer mill = LabServer.nodeOpcua("factory/machine.mjs");
        HostProcess host = serve(mill)) {
      JsonNode alarms =
          host.ok(
              "ListAlarms",
              "nodeId",
              host.ok("FindNodes", "query", "Mill_07", "nodeClass", "Object")
                  .at("/matches/0/nodeId"));
      assertThat(alarms.get("refreshCompleted").asBoolean()).isTrue();
      assertThat(alarms.findValuesAsText("conditionName"))
          .containsExactly("SpindleHot", "CoolantLow", "DoorOpen");
      assertThat(host.ok("ListAlarms").get("alarms")).isEqualTo(alarms.get("alarms"));
    }
  }

  @Test
  void anActiveAlarmIsStillListedOnceItIsAcknowledgedAndConfirmed() throws IOException {
    try (LabServer mill = LabServer.nodeOpcua("factory/machine.mjs");
        HostProcess host =
            HostProcess.start(state, "--config", settings(mill), "--allow", "plant")
                .initialize(question -> HostProcess.yes())) {
      for (String action : List.of("acknowledge", "confirm")) {
        JsonNode alarm = host.ok("ListAlarms").at("/alarms/0");
        host.ok(
            "RespondToAlarm",
            "conditionId",
            alarm.get("conditionId"),
            "eventIdBase64",
            alarm.get("eventIdBase64"),
            "action",
            action,
            "comment",
            "Seen");
      }
      JsonNode alarms = host.ok("ListAlarms").get("alarms");
      assertThat(alarms.findValuesAsText("conditionName"))
          .containsExactly("SpindleHot", "CoolantLow", "DoorOpen");
      assertThat(Stream.of("active", "acknowledged", "confirmed").map(alarms.get(0)::get))
          .allMatch(JsonNode::asBoolean);
      assertThat(alarms.at("/0/eventType")).isEqualTo(alarms.at("/1/eventType"));
      assertThat(host.ok("DescribeMachines").at("/machines/0/alarms")).hasSize(3);
    }
  }

  @Test
  void numbersLoggedOnChangeArePlottedAsTheyHeld() throws IOException {
    LocalDate day = LocalDate.now(ZoneOffset.UTC).minusDays(1);
    try (LabServer historian =
            LabServer.nodeOpcua("factory/historian.mjs", "--day", day.toString());
        HostProcess host = serve(historian)) {
      List<String> nodes =
          Stream.of("Parameters.P01", "Parameters.P07", "Parameters.P48", "StateCode")
              .map(name -> "ns=2;s=Line1." + name)
              .toList();
      JsonNode series =
          host.ok(
                  "plot_history",
                  "node_ids",
                  nodes,
                  "start_time",
                  day + "T00:00:00+01:00",
                  "end_time",
                  day + "T23:00:00+01:00")
              .get("series");
      assertThat(series).allMatch(each -> each.get("stepped").asBoolean());
      assertThat(series)
          .map(each -> each.at("/maximum/value").asInt() - each.at("/minimum/value").asInt())
          .startsWith(0, 9, 5);
    }
  }
}
