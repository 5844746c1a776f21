package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts that share one audit file are killed in the middle of their writes. */
class AuditCrashIT {
  @Test
  void everyWriteThatTheServerSawHasItsRecord(@TempDir Path state) throws IOException {
    var random = new Random(4);
    var next = new AtomicInteger();
    List<Object> seen = new CopyOnWriteArrayList<>();
    try (DemoPlant plant = DemoPlant.start()) {
      plant
          .namespace()
          .variableAt("Bench.Int32")
          .addAttributeObserver(
              (node, attribute, value) -> seen.add(((DataValue) value).value().value()));
      for (int round = 0; round < 2; round++) {
        random
            .ints(2, 0, 300_000)
            .mapToObj(
                micros ->
                    CompletableFuture.runAsync(
                        () -> writeUntilKilled(plant, state, next, micros),
                        task -> new Thread(task).start()))
            .toList()
            .forEach(CompletableFuture::join);
      }
    }
    Path file = state.resolve("audit.jsonl");
    List<Object> intents =
        Files.readAllLines(file).stream()
            .filter(line -> line.endsWith("}") && line.contains("\"stage\":\"intent\""))
            .<Object>map(line -> Json.parse(line).get("newValue").asInt())
            .toList();
    assertThat(seen).hasSizeGreaterThan(4).doesNotHaveDuplicates().isSubsetOf(intents);
    assertThat(HostProcess.run("audit", "verify", file.toString()).code()).isZero();

    Files.writeString(
        file, Files.readString(file).replaceFirst("\"caller\":\"local\"", "\"caller\":\"other\""));
    assertThat(HostProcess.run("audit", "verify", file.toString()))
        .matches(exit -> exit.code() == 1 && exit.out().contains("record 1 (line 1) was altered"));
  }

  private static void writeUntilKilled(
      DemoPlant plant, Path state, AtomicInteger next, int micros) {
    try (HostProcess host =
        HostProcess.serve(
            state,
            "--profile",
            "core",
            "--server",
            "plant=" + plant.url(),
            "--allow",
            "plant",
            "--approval",
            "off")) {
      Runnable write =
          () ->
              host.ok(
                  "WriteValue",
                  "nodeId",
                  DemoPlant.node("Bench.Int32"),
                  "value",
                  Integer.toString(next.incrementAndGet()));
      write.run();
      CompletableFuture<Void> writes =
          CompletableFuture.runAsync(
              () -> Stream.generate(() -> write).forEach(Runnable::run),
              task -> new Thread(task).start());
      LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(micros));
      host.process().toHandle().destroyForcibly();
      assertThatThrownBy(writes::join).hasRootCauseInstanceOf(IOException.class);
    }
  }
}
