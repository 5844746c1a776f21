package io.github.opcuamcp.recorder.internal.factory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.json.RecordCodec;
import io.github.opcuamcp.testkit.Eventually;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings' keys, and what {@code doctor} says of them. */
class RecorderFactoryTest {
  @TempDir Path folder;

  private final RecorderFactory factory = new RecorderFactory();

  private PackContext context(String server) {
    return new PackContext() {
      @Override
      public Map<String, String> environment() {
        return Map.of();
      }

      @Override
      public Path path(String text) {
        return folder.resolve(text);
      }

      @Override
      public boolean hasSection() {
        return !server.isEmpty();
      }

      @Override
      public String placeOf(String key) {
        return "line of " + key;
      }

      @Override
      public <T extends Record> Map<String, T> serverSections(Class<T> type) {
        return server.isEmpty()
            ? Map.of()
            : Map.of("plc", RecordCodec.of(type).read(ToolHarness.json(server), ""));
      }
    };
  }

  private static RecorderSection section(String json) {
    return RecordCodec.of(RecorderSection.class).read(ToolHarness.json(json), "");
  }

  private String doctor(String section, String server) {
    var lines = new StringJoiner("\n");
    factory.doctor(
        section(section),
        context(server),
        new PackFactory.Checkup() {
          @Override
          public void title(String text) {}

          @Override
          public void ok(String subject, String text) {
            lines.add("ok " + subject + ": " + text);
          }

          @Override
          public void skip(String subject, String text) {
            lines.add("skip " + subject + ": " + text);
          }

          @Override
          public void warn(String subject, String text) {
            lines.add("warn " + subject + ": " + text);
          }

          @Override
          public void fail(String subject, String text) {
            lines.add("fail " + subject + ": " + text);
          }
        });
    return lines.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{} | {'record':[{}]} | record[0]: needs exactly one",
        "{} | {'record':[{'node':'i=1'},{'node':'i=1','match':'*'}]} | record[1]: match goes only with below",
        "{} | {'record':[{'events':'i=1','sampling':'1s'}]} | events have no sampling",
        "{} | {'record':[{'events':'i=1','deadband':1}]} | events have no sampling",
        "{} | {'record':[{'node':'ns=x;i=1'}]} | must be a NodeId",
        "{} | {'record':[{'node':'i=1','sampling':'2d'}]} | sampling must be from",
        "{'store':' '} | {} | store must name a folder",
        "{'username':'ann'} | {} | go only with a jdbc:postgresql:",
        "{'store':'jdbc:mysql://db'} | {} | store must be a folder",
        "{'store':'jdbc:postgresql://ann:pw@db/plant'} | {} | store must be a folder",
        "{'keep':'0s'} | {} | keep must be from",
        "{'maxBytes':'1kB'} | {} | maxBytes must be 1MB"
      })
  void aSettingThatCannotWorkIsRefusedWithItsCause(String section, String server, String cause) {
    assertThatThrownBy(() -> factory.create(section(section), context(server)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void withoutItsSectionThePackIsOff() {
    assertThat(doctor("{}", "")).startsWith("skip store");
    try (ToolSet tools =
        ToolSet.builder().add(factory.create(section("{}"), context(""))).build()) {
      assertThat(tools.services()).isEmpty();
    }
  }

  @Test
  void doctorTellsOfTheStoreItsSpaceAndEachProblemWithItsLine() throws IOException {
    String section = "{'store':'kept','maxBytes':'1MB','keep':'3650d'}";
    String list =
        "{'maxItems':9,'record':[{'node':'Level','deadband':1},{'below':'Gone'},{'events':'i=2253'}]}";
    assertThat(doctor(section, list)).contains("It is new");
    var server = new FakeServer();
    server.subscriptions();
    server.nodes().variable(NodeIds.ObjectsFolder, "Level", NodeIds.Int32, 1);
    try (ToolHarness host =
        ToolHarness.of(
            ToolSet.builder()
                .add(factory.create(section(section), context(list)))
                .lend(server.lend("plc")))) {
      host.tools().start();
      Eventually.holds(
          () ->
              assertThat(doctor(section, list))
                  .contains(
                      "ok store: Version 2",
                      "warn space: At the present rate it holds",
                      "Level (",
                      "/Gone (line of servers.plc.record[1]) is not recorded",
                      "2 items"));
      JsonNode reply = host.ok("list_recordings");
      assertThat(reply.get("days_of_space").asDouble()).isPositive();
      assertThat(reply.get("largest").findValuesAsText("name")).contains("Level");
    }
    assertThat(doctor("{'store':'kept','maxBytes':'1MB'}", list))
        .contains("warn limits", "No process records it now");
    Files.writeString(folder.resolve("file"), "");
    assertThat(doctor("{'store':'file/kept'}", list)).startsWith("fail store");
    Files.writeString(folder.resolve("kept/recordings.db"), "No database. ".repeat(100));
    assertThat(doctor(section, list)).contains("fail store", "is damaged");
  }
}
