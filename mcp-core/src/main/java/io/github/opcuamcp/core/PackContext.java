package io.github.opcuamcp.core;

import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.internal.host.command.Option;
import io.github.opcuamcp.core.settings.CoreSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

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

  /** True if the settings file has the pack's section, even an empty one. */
  default boolean hasSection() {
    return false;
  }

  /** Reads {@link PackFactory#serverKeys} of each configured server, by its name. */
  @Internal
  default <T extends Record> Map<String, T> serverSections(Class<T> type) {
    return Map.of();
  }

  /**
   * A secret that the section gives as {@code {env: …}} or {@code {file: …}}, fetched when it is
   * needed.
   */
  default Supplier<String> secret(String key, Optional<String> env, Optional<String> file) {
    throw new IllegalArgumentException(key + " needs a host that keeps secrets");
  }

  /**
   * Where a key such as {@code servers.line1.record[0]} stands, for a message: the file and its
   * line.
   */
  default String placeOf(String key) {
    return key;
  }

  /** Core's settings. They are not known yet in {@link PackFactory#isDefault}. */
  @Internal
  default CoreSettings core() {
    return CoreSettings.builder().build();
  }
}
