package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.demo.plant.PlantNamespace;
import io.github.opcuamcp.demo.plant.PlantOptions;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.LabServer;
import io.github.opcuamcp.testkit.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code record} as a process, read by another. The properties {@code recorder.kills} and {@code
 * recorder.seconds} give the long forms.
 */
class RecorderIT {
  private static final String COUNTER = DemoPlant.node("Counter");

  @TempDir Path state;

  private final Instant begun = Instant.now();
  private final List<Process> processes = new ArrayList<>();

  /** When the server first and last sampled each value of the counter. */
  private final Map<Long, List<Instant>> truth = new ConcurrentSkipListMap<>();

  @AfterEach
  void stop() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }

  private String settings(String url, String entries) throws IOException {
    return Files.writeString(
            state.resolve("settings.yaml"),
            "recorder: {store: kept}\nservers:\n  it: {url: '"
                + url
                + "', securityMode: None, record: ["
                + entries
                + "]}\n")
        .toString();
  }

  private Process record(String settings) throws IOException {
    processes.add(
        new ProcessBuilder(
                HostProcess.jar(
                    "record", "--no-env", "--config", settings, "--state-dir", state.toString()))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(state.resolve("log").toFile()))
            .start());
    return processes.get(processes.size() - 1);
  }

  /** A host whose settings have no list, so that it only reads. */
  private HostProcess reader(String url) throws IOException {
    return HostProcess.serve(
        state,
        "--max-reply-bytes",
        "4000000",
        "--config",
        Files.writeString(
                state.resolve("reader.yaml"),
                "recorder: {store: kept}\nservers: {it: {url: '" + url + "', securityMode: None}}")
            .toString());
  }

  /** Asks seldom and waits long, since several JVMs start side by side. */
  private static void awaitRecording(HostProcess host, Instant after) throws InterruptedException {
    JsonNode list = Json.object();
    for (int tries = 0; tries < 300; tries++) {
      Thread.sleep(300);
      list = host.ok("list_recordings");
      if (list.at("/nodes/0/recording").asBoolean()
          && history(host, list.at("/nodes/0/node_id").asText(), after)
              .findValuesAsText("status")
              .contains("Good")) {
        return;
      }
    }
    throw new AssertionError("Nothing is recorded: " + list);
  }

  private static JsonNode history(HostProcess host, String node, Instant from) {
    return host.ok(
        "read_opcua_history",
        "node_id",
        node,
        "source",
        "recorder",
        "start_time",
        from.toString(),
        "num_values",
        10_000);
  }

  private static Instant time(JsonNode json, String key) {
    return Instant.parse(json.get(key).asText());
  }

  private DemoPlant plant(PlantOptions options) {
    DemoPlant plant = DemoPlant.start(options);
    PlantNamespace.live(
        plant.namespace().variable(NodeIds.ObjectsFolder, "Counter", NodeIds.Int64, 0L),
        () -> {
          Instant now = Instant.now();
          long count = Duration.between(begun, now).toMillis() / 200;
          truth.merge(count, List.of(now, now), (old, again) -> List.of(old.get(0), now));
          return count;
        });
    return plant;
  }

  @Test
  @Timeout(1200)
  void aCounterIsStoredOnceOrInsideAGap() throws Exception {
    int kills = Integer.getInteger("recorder.kills", 1);
    var random = new Random(16);
    List<Instant> killed = new ArrayList<>();
    DemoPlant plant = plant(PlantOptions.DEFAULT);
    try (var proxy = new TcpProxy(plant.port());
        HostProcess host = reader(proxy.url())) {
      String settings = settings(proxy.url(), "{node: '" + COUNTER + "', sampling: 20ms}");
      Process holder = record(settings);
      awaitRecording(host, begun);
      for (int kill = 0; kill < kills; kill++) {
        Process waiting = record(settings);
        if (kill % 4 == 0) {
          plant.close();
          plant =
              plant(PlantOptions.DEFAULT.withPort(plant.port()).withNamespaceShift(kill / 4 + 1));
        } else if (kill % 4 == 1) {
          proxy.cut();
        } else if (kill % 4 == 2) {
          proxy.stall();
          Thread.sleep(random.nextInt(9000));
          proxy.heal();
        }
        awaitRecording(host, Instant.now());
        Thread.sleep(1000 + random.nextInt(1000));
        killed.add(Instant.now());
        holder.destroyForcibly().waitFor();
        holder = waiting;
        awaitRecording(host, Instant.now());
      }
      holder.destroy();
      holder.waitFor();
      plant.close();

      JsonNode history = history(host, COUNTER, begun);
      List<JsonNode> gaps = new ArrayList<>(history.get("gaps").valueStream().toList());
      while (gaps.get(gaps.size() - 1).get("cause").asText().endsWith("more_gaps")) {
        history(host, COUNTER, time(gaps.remove(gaps.size() - 1), "start"))
            .get("gaps")
            .forEach(gaps::add);
      }
      assertThat(gaps)
          .map(gap -> gap.get("cause").asText())
          .contains("connection_lost", "crash")
          .endsWith("recorder_stopped");
      List<Long> stored = new ArrayList<>();
      boolean afterGap = false;
      for (JsonNode sample : history.get("result")) {
        boolean good = sample.get("status").asText().equals("Good");
        // The first value after a gap restates the state, which need not have changed.
        if (good && !(afterGap && stored.contains(sample.get("value").asLong()))) {
          stored.add(sample.get("value").asLong());
        }
        afterGap = !good;
      }
      assertThat(stored).isNotEmpty().isSorted().doesNotHaveDuplicates();
      truth.forEach(
          (value, seen) -> {
            if (!stored.contains(value)) {
              assertThat(gaps)
                  .as("a gap around %s at %s", value, seen)
                  .anyMatch(
                      gap ->
                          !time(gap, "start").isAfter(seen.get(0))
                              && !time(gap, "end").isBefore(seen.get(0)));
            }
          });
      List<Duration> lost =
          killed.stream()
              .map(
                  kill ->
                      gaps.stream()
                          .filter(gap -> time(gap, "end").isAfter(kill))
                          .map(gap -> Duration.between(time(gap, "start"), kill))
                          .findFirst()
                          .orElseThrow())
              .toList();
      System.out.printf(
          "%d kills, %d values stored, %d gaps, at most %s lost%n",
          kills, stored.size(), gaps.size(), Collections.max(lost));
      assertThat(lost).allMatch(each -> each.toMillis() <= 2000);
    } finally {
      plant.close();
    }
  }

  @Test
  void theOperatorChecksTheStoreAndLowersItsLimits() throws Exception {
    try (DemoPlant plant = plant(PlantOptions.DEFAULT);
        HostProcess host = reader(plant.url())) {
      String settings = settings(plant.url(), "{node: '" + COUNTER + "'}");
      record(settings);
      awaitRecording(host, begun);
      JsonNode started =
          host.ok("start_recording", "below", DemoPlant.node("Packer"), "duration_seconds", 600);
      assertThat(started.get("continues_after_host_ends").asBoolean()).isTrue();
      assertThat(started.get("note").asText()).contains("`opcua-mcp record` is running");

      assertThat(
              HostProcess.run("store", "limit", state.resolve("kept").toString(), "keep=7d").out())
          .contains("now has keep 7d");
      assertThat(
              HostProcess.run(
                      "doctor", "--no-env", "--config", settings, "--state-dir", state.toString())
                  .out())
          .contains("Recorder (", "keep 7d and maxBytes 10GB");
    }
  }

  @Test
  @Tag("interop")
  @Timeout(1200)
  void everyShortFaultOfAPlcIsRecordedWithTheSagBeforeIt() throws Exception {
    Path truthFile = state.resolve("plc.faults");
    try (LabServer plc =
            LabServer.nodeOpcua("factory/plc.mjs", "--truth", state.resolve("plc").toString());
        HostProcess host = reader(plc.url())) {
      String block = "ns=3;s=\"DB_Line\"";
      record(settings(plc.url(), "{below: '" + block + "'}"));
      awaitRecording(host, begun);
      Instant end = Instant.now().plusSeconds(Integer.getInteger("recorder.seconds", 0));
      while (Instant.now().isBefore(end) || !Files.exists(truthFile)) {
        Thread.sleep(500);
      }
      List<Instant> faults = Files.readAllLines(truthFile).stream().map(Instant::parse).toList();
      Thread.sleep(2000);

      JsonNode bit = history(host, block + ".\"LightBarrierFault\"", begun);
      assertThat(bit.get("gaps"))
          .map(gap -> gap.get("cause").asText())
          .containsExactly("not_recorded");
      List<Instant> rises =
          bit.get("result")
              .valueStream()
              .filter(sample -> sample.get("value").asBoolean())
              .map(sample -> time(sample, "timestamp"))
              .toList();
      assertThat(rises).hasSizeBetween(faults.size(), Files.readAllLines(truthFile).size());
      for (int i = 0; i < faults.size(); i++) {
        Instant rise = rises.get(i);
        assertThat(rise).isBetween(faults.get(i).minusMillis(50), faults.get(i).plusMillis(400));
        assertThat(history(host, block + ".\"AirPressure\"", rise.minusMillis(500)).get("result"))
            .anyMatch(
                sample ->
                    time(sample, "timestamp").isBefore(rise)
                        && sample.get("value").asDouble() < 4.5);
      }
      System.out.printf("%d of %d faults recorded%n", rises.size(), faults.size());
    }
  }
}
