package io.github.opcuamcp.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.demo.plant.DemoPlant;
import io.github.opcuamcp.testkit.HostProcess;
import io.github.opcuamcp.testkit.LabServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new user's first hour, on two other stacks just as their tutorials set them up. */
@Tag("interop")
class NewUserIT {
  static final String ASYNCUA =
      """
      import asyncio, json
      from asyncua import Server
      async def main():
          server = Server()
          await server.init()
          server.set_endpoint("opc.tcp://127.0.0.1:PORT")
          ns = await server.register_namespace("urn:first")
          tank = await server.nodes.objects.add_object(ns, "Tank")
          level, target = await tank.add_variable(ns, "Level", 0.0), await tank.add_variable(ns, "Target", 5.0)
          await target.set_writable()
          async with server:
              await server.historize_node_data_change(level)
              print(json.dumps({"endpoint": "opc.tcp://127.0.0.1:PORT"}), flush=True)
              while True:
                  await asyncio.sleep(0.2)
                  await level.write_value(await level.read_value() + 1)
      asyncio.run(main())
      """;
  static final String NODE_OPCUA =
      """
      console.log = console.error;
      const { OPCUAServer } = require("node-opcua");
      (async () => {
        const server = new OPCUAServer({ port: PORT, host: "127.0.0.1" });
        await server.initialize();
        const space = server.engine.addressSpace, ns = space.getOwnNamespace();
        const tank = ns.addObject({ organizedBy: space.rootFolder.objects, browseName: "Tank" });
        const [level, target] = ["Level", "Target"].map((browseName) => ns.addVariable({ componentOf: tank, browseName, dataType: "Double" }));
        target.setValueFromSource({ dataType: "Double", value: 5 });
        space.installHistoricalDataNode(level);
        let value = 0;
        setInterval(() => level.setValueFromSource({ dataType: "Double", value: ++value }), 200);
        await server.start();
        process.stdout.write(JSON.stringify({ endpoint: "opc.tcp://127.0.0.1:PORT" }) + "\\n");
      })();
      """;

  @TempDir Path folder;

  @Test
  void asyncua() throws IOException {
    try (LabServer server =
        LabServer.python("-c", ASYNCUA.replace("PORT", "" + DemoPlant.freePort()))) {
      firstHour(server);
    }
  }

  @Test
  void nodeOpcua() throws IOException {
    // It keeps the certificate that it makes in the user's own folders.
    String home = "process.env.XDG_CONFIG_HOME = " + Json.of(folder.toString()) + ";";
    try (LabServer server =
        LabServer.nodeOpcua("-e", home + NODE_OPCUA.replace("PORT", "" + DemoPlant.freePort()))) {
      firstHour(server);
    }
  }

  private void firstHour(LabServer server) {
    String config = folder.resolve("plant.yaml").toString();
    HostProcess.Exit init =
        Terminal.run(
            "yes", "init", server.url(), "--config", config, "--state-dir", folder.toString());
    assertThat(init.code()).as(init.out()).isZero();
    HostProcess.Exit doctor = HostProcess.run("doctor", "--config", config);
    assertThat(doctor.code()).as(doctor.out()).isZero();

    try (HostProcess host =
        HostProcess.start(folder, "--config", config, "--allow", "plant")
            .initialize(question -> HostProcess.yes())) {
      JsonNode level = host.ok("FindNodes", "query", "Tank Level").at("/matches/0/nodeId");
      JsonNode target = host.ok("FindNodes", "query", "Tank Target").at("/matches/0/nodeId");
      assertThat(host.ok("ReadValue", "nodeId", target).get("value").asDouble()).isEqualTo(5);
      List<Integer> seen =
          host
              .ok("WatchValues", "nodeIds", List.of(level), "durationSeconds", 2)
              .get("changes")
              .findValues("value")
              .stream()
              .map(JsonNode::asInt)
              .toList();
      assertThat(seen).hasSizeGreaterThan(1).isSorted();
      assertThat(
              host.ok("WriteValue", "nodeId", target, "value", 7.5, "expectedValue", 5)
                  .get("readBack")
                  .asDouble())
          .isEqualTo(7.5);
      String hourAgo = Instant.now().minusSeconds(3600).toString();
      assertThat(
              host.ok("read_opcua_history", "node_id", level, "start_time", hourAgo).get("result"))
          .map(sample -> sample.get("value").asInt())
          .containsAll(seen);
      assertThat(
              host.ok("summarize_history", "node_id", level, "start_time", hourAgo)
                  .at("/maximum/value")
                  .asInt())
          .isGreaterThanOrEqualTo(seen.get(seen.size() - 1));
    }
  }
}
