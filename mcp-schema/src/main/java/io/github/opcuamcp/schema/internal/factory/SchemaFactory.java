package io.github.opcuamcp.schema.internal.factory;

import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.core.internal.host.command.Option;
import io.github.opcuamcp.schema.SchemaPack;
import io.github.opcuamcp.schema.nodeset.NodeSetException;
import io.github.opcuamcp.schema.nodeset.NodeSets;
import java.nio.file.Path;
import java.util.List;

/** Makes {@link SchemaPack}, with the types of {@code --nodeset}. */
public final class SchemaFactory implements PackFactory<PackFactory.NoSettings> {
  private static final Option NODE_SET =
      Option.of("nodeset", "FILE", "Types for the schema tools; repeatable").repeated();

  @Override
  public String profile() {
    return "schemas";
  }

  @Override
  public Class<NoSettings> settings() {
    return NoSettings.class;
  }

  @Override
  public List<Option> options() {
    return List.of(NODE_SET);
  }

  @Override
  public Pack create(NoSettings settings, PackContext context) {
    List<Path> files = context.option(NODE_SET).stream().map(Path::of).toList();
    return files.isEmpty() ? new SchemaPack() : Files.read(files);
  }

  /** Apart, since verifying a catch clause loads the exception's class. */
  private static final class Files {
    static Pack read(List<Path> files) {
      try {
        return new SchemaPack().withResolver(NodeSets.read(files));
      } catch (NodeSetException e) {
        throw new IllegalArgumentException("--nodeset " + e.getMessage(), e);
      }
    }
  }
}
