package io.github.opcuamcp.tia;

import static io.github.opcuamcp.tia.Workbench.PLC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.demo.tia.BridgeSimulator;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobsTest {
  private static final String COMPILE = "POST /plcs/PLC_1/compile";

  private final Workbench bench;

  JobsTest(@TempDir Path folder) {
    bench =
        new Workbench(
            folder,
            tia -> tia.softDeadline(Duration.ofMillis(1)),
            core -> core.maxReplyBytes(8000));
    bench.bridge.engineerDoes(
        "POST", "/project/create", "{\"directory\":\"C:/Work\",\"name\":\"Line\"}");
    bench.bridge.engineerDoes(
        "POST",
        "/devices",
        "{\"deviceName\":\"Station\",\"typeIdentifier\":\"" + Workbench.CPU + "\"}");
  }

  @AfterEach
  void close() {
    bench.close();
  }

  private String startCompile() {
    JsonNode running = bench.ok("tia_compile", "plc", PLC);
    assertThat(running.get("status").asText()).isEqualTo("running");
    return running.get("jobId").asText();
  }

  @Test
  void aSlowCallBecomesOneJobAndTheRestIsBusyOrOffline() {
    Runnable release = bench.bridge.hold(COMPILE);
    String job = startCompile();

    assertThat(startCompile()).isEqualTo(job);
    assertThat(bench.fails("busy", "tia_plcs").at("/details/jobId").asText()).isEqualTo(job);
    bench.fails("busy", "tia_compile", "plc", "PLC_2");
    bench.fails("busy", "tia_online", "plc", PLC, "confirm", true);
    assertThat(bench.questions).isEmpty();
    bench.ok("tia_guide");
    bench.ok("tia_spec_validate", "spec", Map.of());
    JsonNode ping = bench.ok("tia_ping");
    assertThat(ping.get("reachable").asBoolean() && ping.get("activated").isNull()).isTrue();
    assertThat(ping.toString()).doesNotContain(job);
    assertThat(bench.ok("tia_job_status", "jobId", job, "waitSeconds", 0).get("status").asText())
        .isEqualTo("running");
    assertThat(bench.outcomes()).isEmpty();

    release.run();
    JsonNode result = bench.ok("tia_job_status", "jobId", job);
    assertThat(result.get("verification"))
        .isEqualTo(ToolHarness.json("{'compiled':'clean','errors':0,'warnings':1}"));
    assertThat(bench.outcomes()).containsExactly("succeeded");
    assertThat(bench.changesSent()).containsExactly(COMPILE);
    bench.ok("tia_plcs");

    assertThat(bench.ok("tia_job_status", "jobId", job)).isEqualTo(result);
    bench.pass(Duration.ofMinutes(61));
    bench.fails("unknown_job", "tia_job_status", "jobId", job);
  }

  @Test
  void aJobBelongsToItsCaller() {
    bench.bridge.hold(COMPILE);
    String job = startCompile();
    ToolHarness other = bench.tools.as("other");
    assertThat(other.fails("busy", "tia_compile", "plc", PLC).toString()).doesNotContain(job);
    other.fails("unknown_job", "tia_job_status", "jobId", job);
  }

  @Test
  void aLateFailureReachesTheCallerAndTheAuditLog() {
    bench.bridge.engineerDoes("POST", "/plcs/PLC_1/online", "{}");
    Runnable release = bench.bridge.hold(COMPILE);
    String job = startCompile();
    release.run();
    bench.fails("conflict", "tia_job_status", "jobId", job);
    assertThat(bench.outcomes()).containsExactly("failed");
  }

  @Test
  void waitingReportsProgressAndCancellingItLeavesTheJobRunning() {
    Runnable release = bench.bridge.hold(COMPILE);
    String job = startCompile();
    List<String> reports = new CopyOnWriteArrayList<>();
    CallContext context =
        CallContext.of(Caller.LOCAL)
            .withProgress((done, total, message) -> reports.add(message))
            .withCancellation(() -> reports.contains("tia_compile: " + COMPILE));
    assertThat(bench.tools.with(context).ok("tia_job_status", "jobId", job).get("status").asText())
        .isEqualTo("running");
    assertThat(reports).contains("tia_compile: " + COMPILE);
    release.run();
    assertThat(bench.ok("tia_job_status", "jobId", job).has("verification")).isTrue();
  }

  @Test
  void closingDuringAJobRecordsThatItsOutcomeIsUnknown() {
    bench.bridge.hold(COMPILE);
    startCompile();
    Eventually.holds(() -> assertThat(bench.changesSent()).isNotEmpty());
    bench.tools.close();
    Eventually.holds(() -> assertThat(bench.outcomes()).containsExactly("unknown"));
  }

  @Test
  void aLongResultKeepsItsVerdictOnEveryPage() {
    bench.putFb("Broken", "#Missing := 1;\n".repeat(300));
    Runnable release = bench.bridge.hold(COMPILE);
    String job = startCompile();
    release.run();
    List<String> paths = new ArrayList<>();
    for (JsonNode next = IntNode.valueOf(0); !next.isMissingNode(); ) {
      JsonNode page = bench.ok("tia_job_status", "jobId", job, "offset", next);
      assertThat(page.at("/verification/errors").asInt()).isEqualTo(300);
      page.get("messages").forEach(message -> paths.add(message.get("path").asText()));
      next = page.at("/page/nextOffset");
    }
    assertThat(paths).hasSize(301).doesNotHaveDuplicates().startsWith("PLC_1 > Broken (FB1) > 1");
  }

  @Test
  void shortCallsTakeTurns() {
    var inside = new AtomicInteger();
    var overlaps = new AtomicInteger();
    bench.bridge.misbehave(
        "GET /plcs",
        exchange -> {
          overlaps.addAndGet(inside.getAndIncrement());
          Thread.sleep(10);
          inside.decrementAndGet();
          BridgeSimulator.answer(200, "application/json", "[]").answer(exchange);
        });
    Stream.generate(
            () ->
                CompletableFuture.runAsync(
                    () -> bench.ok("tia_plcs"), task -> new Thread(task).start()))
        .limit(8)
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(bench.bridge.received()).hasSize(8);
    assertThat(overlaps).hasValue(0);
  }

  @Test
  void theBridgeAnswersWhileTheHostKeepsTheCommonPoolBusy() {
    var release = new CountDownLatch(1);
    for (int i = 0; i < ForkJoinPool.getCommonPoolParallelism(); i++) {
      ForkJoinPool.commonPool().execute(() -> Uninterruptibles.awaitUninterruptibly(release));
    }
    try {
      assertThat(bench.ok("tia_plcs").toString()).contains(PLC);
    } finally {
      release.countDown();
    }
  }
}
