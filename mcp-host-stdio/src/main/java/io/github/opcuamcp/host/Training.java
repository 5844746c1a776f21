package io.github.opcuamcp.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.host.internal.app.Commands;
import io.github.opcuamcp.host.internal.app.Shell;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A typical run against the simulated plant. The launcher runs it once, to record the classes that
 * belong in its class-data archive.
 */
@Internal
public final class Training {
  private Training() {}

  public static void main(String[] arguments) throws IOException {
    Commands.setDefaults();
    Path folder = Files.createTempDirectory("opcua-mcp");
    Path settings = folder.resolve("settings.yaml");
    try (DemoPlant plant = DemoPlant.start()) {
      Files.writeString(
          settings,
          "profile: [full]\nservers:\n  plant: {url: \""
              + plant.url()
              + "\", write: [{node: \"i=1\", min: 0}]}\n");
      String node = DemoPlant.node("Line1.Oven.Temperature");
      String call =
          "{'jsonrpc':'2.0','id':%d,'method':'tools/call','params':{'name':'%s','arguments':%s}}";
      String requests =
          String.join(
              "\n",
              "{'jsonrpc':'2.0','id':0,'method':'initialize','params':{'protocolVersion':'2025-11-25','capabilities':{'elicitation':{}},'clientInfo':{'name':'training','version':'1'}}}",
              "{'jsonrpc':'2.0','id':1,'method':'tools/list'}",
              "{'jsonrpc':'2.0','id':2,'method':'tools/list','params':{'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{}}}}",
              call.formatted(3, "ReadValue", "{'nodeId':'" + node + "'}"),
              call.formatted(
                  4, "ReadValues", "{'nodeIds':['" + DemoPlant.node("Line1.Oven.Recipe") + "']}"),
              call.formatted(5, "FindNodes", "{'query':'oven'}"),
              call.formatted(6, "BrowseAll", "{}"),
              call.formatted(7, "GetConnectionStatus", "{}"),
              call.formatted(8, "read_opcua_history", "{'node_id':'" + node + "'}"));
      var silent = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
      Commands.run(
          List.of("--config", settings.toString(), "--state-dir", folder.toString()),
          new Shell(
              new ByteArrayInputStream(requests.replace('\'', '"').getBytes(UTF_8)),
              silent,
              System.err,
              Map.of()));
    } finally {
      Files.deleteIfExists(settings);
      Files.delete(folder);
    }
    System.exit(0);
  }
}
