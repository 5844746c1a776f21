package io.github.opcuamcp.core.read;

import static io.github.opcuamcp.testkit.ToolHarness.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.CorePack;
import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.testkit.Lab;
import io.github.opcuamcp.testkit.ToolHarness;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("interop")
class ReadLabTest {
  @Test
  void vendorStructuresOfAnotherStackAreDecoded(@TempDir Path state) {
    Lab lab = Lab.shared();
    try (var tools =
        ToolHarness.of(
            ToolSet.builder()
                .add(new CorePack())
                .settings(CoreSettings.builder().stateDir(state).server(lab.settings()).build()))) {
      assertThat(tools.ok("ReadValue", "nodeId", lab.node("value.optional")).get("value"))
          .isEqualTo(json("{'Text':'Check burr','Priority':2}"));
      assertThat(tools.ok("ReadValue", "nodeId", lab.node("value.matrixField")).get("value"))
          .isEqualTo(
              json("{'Frame':'Table','Rotation':[[0.0,-1.0,0.0],[1.0,0.0,0.0]],'Scale':2.0}"));
      assertThat(
              tools
                  .ok("ReadValue", "nodeId", lab.node("value.nested"))
                  .at("/value/Serial")
                  .textValue())
          .isEqualTo("9007199254740993");
    }
  }
}
