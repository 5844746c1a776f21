package io.github.opcuamcp.history;

import static io.github.opcuamcp.history.MockArchive.NODE;
import static io.github.opcuamcp.history.MockArchive.at;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportTest {
  private static final String EXPORT = "export_history";

  @TempDir Path folder;

  @Test
  void textsAreDefusedAndNumbersAreNot() throws IOException {
    try (var tools =
        new MockArchive(NodeIds.BaseDataType, "")
            .add(0, "=1+1")
            .add(1, -2.5)
            .add(2, null)
            .add(3, "a,\"b\"\n")
            .add(4, Long.MIN_VALUE)
            .add(5, new Integer[] {1, 2})
            .tools(folder)) {
      assertThat(
              tools
                  .ok(
                      EXPORT,
                      "node_ids",
                      List.of(NODE),
                      "start_time",
                      at(0),
                      "output_path",
                      "a.csv")
                  .get("rows")
                  .asInt())
          .isEqualTo(6);
      assertThat(
              Files.readString(folder.resolve("a.csv"))
                  .replace("\"ns=1;s=Signal\",2025-03-01T00:00:", "")
                  .split("\r\n"))
          .containsExactly(
              "node,timestamp,value,status",
              "00Z,'=1+1,Good",
              "01Z,-2.5,Good",
              "02Z,,BadSensorFailure",
              "03Z,\"a,\"\"b\"\"\n\",Good",
              "04Z,-9223372036854775808,Good",
              "05Z,\"[1,2]\",Good");
      tools.fails(
          "invalid_argument",
          EXPORT,
          "node_ids",
          List.of(NODE),
          "start_time",
          at(0),
          "output_path",
          "a.csv");
    }
  }

  private static MockArchive failing(long status) {
    return new MockArchive().counting(100, 3).failingOnceAtItsThirdPage(status);
  }

  @Test
  void aFailureLeavesNoFile() {
    try (var tools = failing(StatusCodes.Bad_InternalError).tools(folder)) {
      tools.fails(
          "service",
          EXPORT,
          "node_ids",
          List.of(NODE),
          "start_time",
          at(0),
          "output_path",
          "a.csv");
      assertThat(folder).isDirectoryNotContaining(Files::isRegularFile);
    }
  }

  @Test
  void afterADeadlineASecondFileHoldsExactlyTheRest() throws IOException {
    try (var tools = failing(StatusCodes.Bad_Timeout).tools(folder)) {
      Replies.follow(
          tools,
          EXPORT,
          1,
          "node_ids",
          List.of(NODE, "nsu=urn:fake;s=Signal"),
          "start_time",
          at(0),
          "output_path",
          "a.csv");
    }
    List<Integer> values =
        Stream.concat(
                Files.readAllLines(folder.resolve("a.csv")).stream().skip(1),
                Files.readAllLines(folder.resolve("a.part2.csv")).stream().skip(1))
            .map(row -> (int) Double.parseDouble(row.split(",")[2]))
            .toList();
    assertThat(values)
        .isEqualTo(Stream.concat(Replies.upTo(100).stream(), Replies.upTo(100).stream()).toList());
  }
}
