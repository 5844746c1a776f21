package io.github.opcuamcp.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.opcuamcp.core.ToolSet;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.testkit.ToolRules;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaToolRulesTest implements ToolRules {
  @TempDir Path folder;

  @Override
  public ToolSet.Builder packs() {
    return Kiln.builder(folder, new SchemaPack()).add(new SchemaPack());
  }

  @Test
  void theToolsAreThereOnceAndShortlyDescribed() {
    try (ToolSet tools = packs().build()) {
      assertThat(tools.tools()).hasSize(11);
      assertThat(
              tools.tools().stream()
                  .filter(tool -> tool.spec().name().startsWith("schema_"))
                  .mapToInt(
                      tool ->
                          (tool.spec().name()
                                  + tool.spec().description()
                                  + Json.write(tool.inputSchema()))
                              .length())
                  .sum())
          .isLessThan(9000);
    }
  }
}
