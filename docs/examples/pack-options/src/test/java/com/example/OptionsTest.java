package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.call.CallContext;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.tool.Caller;
import io.github.opcuamcp.demo.plant.DemoPlant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionsTest {
  private static JsonNode call(ToolSet tools, String tool, String arguments) {
    try (tools) {
      return tools.call(tool, arguments.replace('\'', '"'), CallContext.of(Caller.LOCAL)).json();
    }
  }

  @Test
  void theHostsLimitBindsTheCaller(@TempDir Path state) {
    try (DemoPlant plant = DemoPlant.start()) {
      CoreSettings settings =
          CoreSettings.builder().server("plant", plant.url()).stateDir(state).build();
      String sensors =
          "{'systemNodeId':'" + DemoPlant.node("MeasuringCell") + "','section':'Equipment'}";
      JsonNode reply =
          call(Options.gms(settings, 1, Clock.systemUTC()), "gms_read_system", sensors);
      assertEquals("limit_exceeded", reply.path("kind").asText(), reply::toString);
    }
  }

  @Test
  void theHostsGeneratorWritesTheDocument() {
    ToolSet tools =
        Options.schemas(List.of(), (types, out) -> out.write("<mine/>".getBytes(UTF_8)));
    JsonNode reply =
        call(tools, "schema_generate", "{'typeId':'i=884','options':{'format':'Xsd'}}");
    assertEquals("<mine/>", reply.path("content").asText(), reply::toString);
  }

  @Test
  void twoExportsAreCompared(@TempDir Path folder) throws IOException {
    String table =
        """
        <Document><SW.Tags.PlcTagTable ID="0">
          <AttributeList><Name>IO</Name></AttributeList>
          <ObjectList><SW.Tags.PlcTag ID="1" CompositionName="Tags"><AttributeList>
            <DataTypeName>Bool</DataTypeName><LogicalAddress>%I0.0</LogicalAddress><Name>Start</Name>
          </AttributeList></SW.Tags.PlcTag></ObjectList>
        </SW.Tags.PlcTagTable></Document>
        """;
    List<String> changes =
        Options.changes(
            Files.writeString(folder.resolve("old.xml"), table),
            Files.writeString(folder.resolve("new.xml"), table.replace("%I0.0", "%I0.1")));
    assertEquals(1, changes.size());
    assertTrue(changes.get(0).contains("%I0.1"), changes::toString);
  }
}
