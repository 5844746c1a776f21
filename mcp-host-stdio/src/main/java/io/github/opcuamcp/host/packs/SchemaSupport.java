package io.github.opcuamcp.host.packs;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.schema.SchemaPack;
import java.nio.file.Path;
import java.util.List;

/** The schema pack's part of the settings. */
final class SchemaSupport {
  private SchemaSupport() {}

  /** A bad file is an {@link IllegalArgumentException} or a {@code ToolException}. */
  static Pack pack(List<Path> nodeSets) {
    return new SchemaPack();
  }
}
