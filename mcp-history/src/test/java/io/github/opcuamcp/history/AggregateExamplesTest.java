package io.github.opcuamcp.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.value.Statuses;
import io.github.opcuamcp.testkit.FakeAddressSpace;
import io.github.opcuamcp.testkit.Lab;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.AttributeId;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example tables of OPC 10000-13, as the OPC Foundation publishes them, through the tool. */
@Tag("interop")
class AggregateExamplesTest {
  private static final Set<String> FUNCTIONS =
      Set.of(
          "Interpolative",
          "Average",
          "TimeAverage",
          "Total",
          "Minimum",
          "Maximum",
          "Range",
          "Count",
          "Start",
          "End",
          "Delta",
          "StandardDeviationSample",
          "StandardDeviationPopulation",
          "PercentGood");
  private static final Pattern ROW = Pattern.compile("(?m)^(\\d\\d:[\\d:.]+),([^,]*),\"([^\"]*)\"");

  @Test
  void allRowsMatchButTwoThatContradictTheirOwnRule(@TempDir Path folder) throws IOException {
    String[] parts =
        Files.readString(Lab.data("aggregates/AggregateExamples.csv"), StandardCharsets.ISO_8859_1)
            .replace("\r", "")
            .split("\nAggregate,");
    Map<String, String> rawTables =
        Stream.of(parts[0].split("\n(?=Historian\\d)"))
            .skip(1)
            .collect(Collectors.toMap(table -> table.substring(0, 10), table -> table));
    List<String> differing = new ArrayList<>();
    int rows = 0;
    for (String table : parts) {
      List<String> lines = table.lines().filter(line -> !line.isBlank()).toList();
      if (!FUNCTIONS.contains(lines.get(0))) {
        continue;
      }
      try (var tools = archive(rawTables.get(lines.get(1)), table).tools(folder)) {
        JsonNode records =
            tools
                .ok(
                    "read_opcua_history",
                    "node_id",
                    MockArchive.NODE,
                    "start_time",
                    time("12:00:00"),
                    "end_time",
                    time("12:01:40"),
                    "aggregate_function",
                    lines.get(0),
                    "processing_interval",
                    Integer.parseInt(setting(table, "Processing Interval")),
                    "compute",
                    "client")
                .get("result");
        List<MatchResult> expected = ROW.matcher(table).results().toList();
        assertThat(records).hasSameSizeAs(expected);
        for (int i = 0; i < expected.size(); i++, rows++) {
          if (!matches(records.get(i), expected.get(i))) {
            differing.add(lines.get(0) + " " + lines.get(1) + " " + expected.get(i).group(1));
          }
        }
      }
    }
    assertThat(rows).isEqualTo(598);
    assertThat(differing)
        .containsExactly(
            "PercentGood Historian1 12:00:32.000", "PercentGood Historian1 12:01:04.000");
  }

  private static boolean matches(JsonNode record, MatchResult row) {
    Set<String> status = new HashSet<>(Set.of(record.get("status").asText()));
    record.path("flags").forEach(flag -> status.add(flag.asText()));
    JsonNode value = record.get("value");
    return record.get("timestamp").asText().equals(time(row.group(1)))
        && status.equals(Set.of(row.group(3).split(", ")))
        && (row.group(2).isEmpty()
            ? value.isNull()
            : value.isNumber()
                && Math.abs(value.asDouble() - Double.parseDouble(row.group(2))) <= 0.001);
  }

  private static String time(String clock) {
    return Instant.parse("2012-01-02T" + clock + "Z").toString();
  }

  private static String setting(String table, String name) {
    return table
        .lines()
        .filter(line -> line.startsWith(name + " ,"))
        .findFirst()
        .orElseThrow()
        .split(",")[1];
  }

  private static MockArchive archive(String raw, String table) {
    MockArchive archive =
        raw.contains(",true,") ? new MockArchive(NodeIds.Boolean, true) : new MockArchive();
    archive.pageSize = 4;
    ROW.matcher(raw)
        .results()
        .forEach(
            row -> {
              String text = row.group(2);
              Object value =
                  text.matches("true|false")
                      ? (Object) Boolean.valueOf(text)
                      : text.matches("\\d+") ? Double.valueOf(text) : null;
              archive.samples.add(
                  new DataValue(
                      new Variant(value),
                      Statuses.parse(row.group(3)).orElseThrow(),
                      new DateTime(Instant.parse(time(row.group(1)))),
                      null));
            });
    FakeAddressSpace nodes = archive.server.nodes();
    NodeId root = child(nodes, archive.variable, "HA Configuration", 0);
    child(nodes, root, "Stepped", Boolean.valueOf(setting(table, "Stepped")));
    NodeId aggregates = child(nodes, root, "AggregateConfiguration", 0);
    child(
        nodes,
        aggregates,
        "TreatUncertainAsBad",
        Boolean.valueOf(setting(table, "Treat Uncertain as Bad")));
    child(
        nodes,
        aggregates,
        "PercentDataBad",
        ubyte(Integer.parseInt(setting(table, "Percent Bad"))));
    child(
        nodes,
        aggregates,
        "PercentDataGood",
        ubyte(Integer.parseInt(setting(table, "Percent Good"))));
    child(
        nodes,
        aggregates,
        "UseSlopedExtrapolation",
        Boolean.valueOf(setting(table, "Use Sloped Extrapolation")));
    return archive;
  }

  private static NodeId child(FakeAddressSpace nodes, NodeId parent, String name, Object value) {
    NodeId child = nodes.node(new NodeId(1, name), NodeClass.Variable, new QualifiedName(0, name));
    nodes.set(child, AttributeId.Value, value);
    return nodes.reference(parent, NodeIds.HasComponent, child);
  }
}
