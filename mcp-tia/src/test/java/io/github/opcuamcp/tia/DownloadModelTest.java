package io.github.opcuamcp.tia;

import static io.github.opcuamcp.tia.Workbench.PLC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.tia.BridgeSimulator.Received;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs seeded sequences of plan, edit, wait, approve and download beside a model of the gate. Each
 * plan has its own adapter number, by which a request at the bridge is traced to its approval.
 */
class DownloadModelTest {
  private static final Duration TTL = Duration.ofMinutes(15);

  private static final class Planned {
    final int number;
    final String token;
    final String fingerprint;
    final boolean hardware;
    final Instant expiresAt;
    final int hardwareVersion;
    boolean used;

    Planned(int number, JsonNode plan, boolean hardware, Instant expiresAt, int hardwareVersion) {
      this.number = number;
      this.token = plan.get("planHash").asText();
      this.fingerprint = plan.get("fingerprint").asText();
      this.hardware = hardware;
      this.expiresAt = expiresAt;
      this.hardwareVersion = hardwareVersion;
    }
  }

  /** One call. Only the plain one has all that a download needs. */
  private enum Attempt {
    PLAIN,
    NO_FLAG,
    OTHER_OPTIONS,
    FORGED_TOKEN,
    OTHER_CALLER
  }

  private final List<Planned> plans = new ArrayList<>();
  private final Workbench bench;
  private int hardwareVersion;
  private int edits;
  private int loads;

  DownloadModelTest(@TempDir Path folder) {
    bench = new Workbench(folder).withPlc();
  }

  @AfterEach
  void close() {
    bench.close();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void theBridgeGetsADownloadExactlyForALiveMatchingUnusedApproval(long seed) {
    var random = new Random(seed);
    plan(random);
    for (int step = 0; step < 120; step++) {
      switch (random.nextInt(12)) {
        case 0, 1, 2 -> plan(random);
        case 3 -> edit(random.nextInt(3));
        case 4 -> bench.pass(Duration.ofMinutes(random.nextInt(12)));
        default -> download(random);
      }
    }
    assertThat(loads).as("the sequence reaches the bridge at all").isGreaterThan(3);
  }

  private void plan(Random random) {
    boolean hardware = random.nextBoolean();
    int number = plans.size();
    bench.bridge.forgetReceived();
    JsonNode plan =
        bench.ok(
            "tia_download",
            Workbench.download(
                "dryRun",
                true,
                "approved",
                random.nextBoolean(),
                "hardware",
                hardware,
                "pcInterfaceNumber",
                number));
    assertThat(bench.downloads()).isEmpty();
    plans.add(new Planned(number, plan, hardware, bench.now().plus(TTL), hardwareVersion));
  }

  private void edit(int kind) {
    String name = "Item" + ++edits;
    switch (kind) {
      case 0 -> bench.ok("tia_tagtable_create", "plc", PLC, "name", name);
      case 1 ->
          bench.ok(
              "tia_device_plug",
              "device",
              "Station",
              "typeIdentifier",
              Workbench.MODULE,
              "name",
              name,
              "position",
              65_535);
      default -> engineerPlugs(name);
    }
    hardwareVersion += kind == 0 ? 0 : 1;
  }

  private void engineerPlugs(String name) {
    bench.bridge.engineerDoes(
        "POST",
        "/devices/Station/plug",
        Json.write(
            ToolHarness.arguments(
                "name", name, "position", 65_535, "typeIdentifier", Workbench.MODULE)));
  }

  /**
   * One to four calls at once, for recent plans. Time may pass, or the hardware change, while the
   * person reads.
   */
  private void download(Random random) {
    boolean yes = random.nextInt(4) > 0;
    int meanwhile = random.nextInt(12);
    String name = "Item" + ++edits;
    Supplier<Boolean> distraction =
        Suppliers.memoize(
            () -> {
              if (meanwhile == 0) {
                bench.pass(Duration.ofMinutes(4));
              } else if (meanwhile == 1) {
                engineerPlugs(name);
              }
              return yes;
            });
    bench.person = request -> distraction.get();
    bench.questions.clear();
    bench.bridge.forgetReceived();

    List<Map.Entry<Planned, Attempt>> calls =
        Stream.generate(
                () ->
                    Map.entry(
                        plans.get(Math.max(0, plans.size() - 1 - random.nextInt(5) / 3)),
                        random.nextBoolean()
                            ? Attempt.PLAIN
                            : Attempt.values()[random.nextInt(Attempt.values().length)]))
            .limit(random.nextBoolean() ? 1 : 2 + random.nextInt(3))
            .toList();
    calls.stream()
        .map(
            call ->
                CompletableFuture.runAsync(
                    () -> attempt(call.getKey(), call.getValue()),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    hardwareVersion += meanwhile == 1 && !bench.questions.isEmpty() ? 1 : 0;

    Set<Planned> entitled =
        calls.stream()
            .filter(call -> yes && call.getValue() == Attempt.PLAIN)
            .map(Map.Entry::getKey)
            .filter(
                plan ->
                    !plan.used
                        && bench.now().isBefore(plan.expiresAt)
                        && plan.hardwareVersion == hardwareVersion)
            .collect(Collectors.toSet());
    for (Received request : bench.downloads()) {
      JsonNode body = Json.parse(request.body());
      Planned plan = plans.get(body.get("pcInterfaceNumber").asInt());
      assertThat(entitled.remove(plan))
          .as("plan %d was live, approved and unused", plan.number)
          .isTrue();
      assertThat(bench.questions)
          .anyMatch(question -> question.question().contains(" #" + plan.number + " to "));
      assertThat(body.get("expectedFingerprint").asText()).isEqualTo(plan.fingerprint);
      assertThat(body.get("hardware").asBoolean()).isEqualTo(plan.hardware);
      plan.used = true;
      loads++;
    }
    if (calls.size() == 1) {
      assertThat(entitled).as("a lone call that has everything is not refused").isEmpty();
    }
  }

  private void attempt(Planned plan, Attempt attempt) {
    (attempt == Attempt.OTHER_CALLER ? bench.tools.as("other") : bench.tools)
        .call(
            "tia_download",
            ToolHarness.arguments(
                Workbench.download(
                    "pcInterfaceNumber",
                    plan.number,
                    "hardware",
                    plan.hardware != (attempt == Attempt.OTHER_OPTIONS),
                    "approved",
                    attempt != Attempt.NO_FLAG,
                    "planHash",
                    attempt == Attempt.FORGED_TOKEN ? plan.fingerprint : plan.token)));
  }
}
