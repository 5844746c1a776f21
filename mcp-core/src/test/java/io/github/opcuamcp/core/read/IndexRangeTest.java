package io.github.opcuamcp.core.read;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.Fixtures;
import io.github.opcuamcp.testkit.FakeServer;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.types.builtin.Matrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexRangeTest {
  @Test
  void aServerThatIgnoresTheRangeStillGivesTheItemsAskedFor(@TempDir Path state) {
    // The fake server answers every range with the whole value.
    var server = new FakeServer();
    server.nodes().variable(NodeIds.ObjectsFolder, "A", NodeIds.Int32, new Integer[] {10, 11, 12});
    server
        .nodes()
        .variable(
            NodeIds.ObjectsFolder,
            "M",
            NodeIds.Int32,
            Matrix.ofInt32(new int[][] {{1, 2, 3}, {4, 5, 6}}));
    server.nodes().variable(NodeIds.ObjectsFolder, "S", NodeIds.String, "text");
    try (ToolHarness tools = Fixtures.on(server, Fixtures.settings(state))) {
      assertThat(tools.ok("ReadValue", "nodeId", "ns=1;s=A", "indexRange", "1:9").get("value"))
          .isEqualTo(json("[11,12]"));
      assertThat(tools.ok("ReadValue", "nodeId", "ns=1;s=M", "indexRange", "0:1,1:1").get("value"))
          .isEqualTo(json("[[2],[5]]"));
      tools.fails("service", "ReadValue", "nodeId", "ns=1;s=A", "indexRange", "3:5");
      tools.fails("invalid_argument", "ReadValue", "nodeId", "ns=1;s=A", "indexRange", "2:1");
      tools.fails("capability_not_supported", "ReadValue", "nodeId", "ns=1;s=S", "indexRange", "1");
    }
  }
}
