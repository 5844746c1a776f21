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

  private HostProcess serve(LabServer server) throws IOException {
    Path config =
        Files.writeString(
            state.resolve("settings.yaml"),
            "servers: {it: {url: '" + server.url() + "', securityMode: None}}");
    return HostProcess.serve(state, "--config", config.toString(), "--max-reply-bytes", "50000");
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
