package io.github.opcuamcp.core;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.internal.platform.command.Option;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What a host tells a {@link PackFactory}. Hosts implement it, and it may gain default methods. */
public interface PackContext {
  /** Empty under {@code --no-env}. */
  Map<String, String> environment();

  /** A path from the pack's section, which is relative to the settings file. */
  Path path(String text);

  /** The values of one of {@link PackFactory#options}. Paths are absolute. */
  @Internal
  default List<String> option(Option option) {
    return List.of();
  }

  /** True if the option's value is the address of a simulator of {@code --demo}. */
  @Internal
  default boolean isSimulated(Option option) {
    return false;
  }
}
