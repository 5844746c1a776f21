package io.github.opcuamcp.host.packs;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.schema.SchemaPack;
import io.github.opcuamcp.schema.nodeset.NodeSetException;
import io.github.opcuamcp.schema.nodeset.NodeSets;
import java.nio.file.Path;
import java.util.List;

/** The schema pack's part of the settings. */
final class SchemaSupport {
  private SchemaSupport() {}

  /** A bad file is an {@link IllegalArgumentException}, so that it stops start-up. */
  static Pack pack(List<Path> nodeSets) {
    try {
      return nodeSets.isEmpty()
          ? new SchemaPack()
          : new SchemaPack().withResolver(NodeSets.read(nodeSets));
    } catch (NodeSetException e) {
      throw new IllegalArgumentException("--nodeset " + e.getMessage(), e);
    }
  }
}
