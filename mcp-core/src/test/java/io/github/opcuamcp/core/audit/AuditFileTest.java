package io.github.opcuamcp.core.audit;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.policy.Access;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.core.tool.Effect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditFileTest {
  @TempDir Path folder;

  private Path file() {
    return folder.resolve("audit.jsonl");
  }

  private void append(String reason) {
    try {
      new AuditFile(file())
          .record(
              new AuditRecord(
                  Instant.EPOCH,
                  "id",
                  AuditRecord.Stage.READ,
                  new Access(Caller.LOCAL, "t", Effect.READ, Json.object(), Optional.empty()),
                  "permitted",
                  reason,
                  Optional.empty(),
                  Optional.empty(),
                  Optional.empty()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Optional<String> faultAfter(Consumer<List<String>> edit) throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(file()));
    edit.accept(lines);
    return AuditVerification.of(Files.write(folder.resolve("copy"), lines)).fault();
  }

  @Test
  void anAlteredRemovedOrMovedRecordIsNamed() throws IOException {
    Stream.of("a", "b\n\ud800ü", "c".repeat(20_000), "d").forEach(this::append);
    assertThat(faultAfter(lines -> {})).isEmpty();
    assertThat(faultAfter(lines -> lines.set(1, lines.get(1).replace("local", "other"))))
        .contains("record 2 (line 2) was altered");
    assertThat(faultAfter(lines -> lines.set(1, lines.get(1).substring(0, 200))))
        .contains("record 2 (line 2) was altered");
    assertThat(faultAfter(lines -> lines.set(3, lines.get(3).replace("\"hash\"", "\"hush\""))))
        .contains("record 4 (line 4) was altered");
    assertThat(faultAfter(lines -> lines.remove(1)).orElseThrow()).startsWith("record 3 (line 2)");
    assertThat(faultAfter(lines -> lines.remove(0)).orElseThrow()).startsWith("record 2 (line 1)");
    assertThat(faultAfter(lines -> Collections.swap(lines, 1, 2))).isPresent();
  }

  @Test
  void aLineTornAtAnyByteIsReportedAndDoesNotBlockLaterRecords() throws IOException {
    append("first");
    int start = (int) Files.size(file());
    append("Größe");
    byte[] whole = Files.readAllBytes(file());
    for (int length = start + 1;
        length < whole.length;
        length += length < whole.length - 9 ? 7 : 1) {
      Files.write(file(), Arrays.copyOf(whole, length));
      List<Long> torn = length == whole.length - 1 ? List.of() : List.of(2L);
      assertThat(AuditVerification.of(file()))
          .matches(result -> result.fault().isEmpty() && result.tornLines().equals(torn));
      append("later");
      assertThat(AuditVerification.of(file()))
          .matches(
              result ->
                  result.fault().isEmpty()
                      && result.tornLines().equals(torn)
                      && result.records() == 3 - torn.size());
    }
  }

  @Test
  void writersTakeTurnsEvenWhenInterrupted() throws IOException {
    IntStream.range(0, 4)
        .mapToObj(
            i ->
                CompletableFuture.runAsync(
                    () -> {
                      Thread.currentThread().interrupt();
                      IntStream.range(0, 10).forEach(n -> append("r"));
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(AuditVerification.of(file()))
        .matches(result -> result.fault().isEmpty() && result.records() == 40);
  }

  @ParameterizedTest
  @ValueSource(strings = {"},", ",}", " }"})
  void anAlteredLastRecordCannotPassForATornOne(String end) throws IOException {
    Stream.of("a", "b").forEach(this::append);
    Files.writeString(
        file(),
        Files.readString(file()).replace("\"b\"", "\"x\"").replaceFirst("}\n$", end + "\n"));
    assertThat(AuditVerification.of(file()).fault()).contains("record 2 (line 2) was altered");
    append("later");
    assertThat(AuditVerification.of(file()).fault()).contains("record 2 (line 2) was altered");
  }

  @Test
  void aCopySavedOnWindowsIsIntact() throws IOException {
    append("a");
    Files.writeString(file(), "\uFEFF" + Files.readString(file()).replace("\n", "\r\n"));
    append("b");
    assertThat(AuditVerification.of(file()))
        .matches(
            result ->
                result.fault().isEmpty() && result.records() == 2 && result.tornLines().isEmpty());
  }
}
