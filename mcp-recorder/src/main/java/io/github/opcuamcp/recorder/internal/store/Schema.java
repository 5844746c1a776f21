package io.github.opcuamcp.recorder.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Makes a store's tables, and brings those of an earlier release up to date. */
final class Schema {
  static final int VERSION = 2;

  private Schema() {}

  static void create(Link link) {
    link.dialect()
        .alone(
            link,
            () -> {
              if (!link.dialect().hasSchema(link)) {
                String name = link.dialect().name();
                link.execute(script("common") + script(name) + script(name + "-views"));
                link.update("INSERT INTO recorder_store (version) VALUES (?)", VERSION);
              }
            });
  }

  /** Refuses a later version. An upgrade that was interrupted goes on where it stopped. */
  static void upgrade(Link link) {
    long version = version(link);
    if (version == 1) {
      fromVersion1(link);
    } else if (version != VERSION) {
      throw link.refusal(
          "has version " + version + ", and this program knows version " + VERSION,
          "Use the release that wrote it or a later one, or choose another store.");
    }
    link.dialect().finishUpgrade(link);
  }

  private static long version(Link link) {
    return link.number("SELECT version FROM recorder_store");
  }

  private static void fromVersion1(Link link) {
    link.dialect()
        .alone(
            link,
            () -> {
              if (version(link) != 1) {
                return;
              }
              // That recorder cannot write version 2, and would stop for good.
              if (new Catalog(link).servers().stream().anyMatch(link::isHeld)) {
                throw link.refusal(
                    "has version 1, and a recorder of that release is writing to it",
                    "Stop that recorder and update it. The store is upgraded when it is next opened.");
              }
              String name = link.dialect().name();
              link.execute(script(name + "-from-1") + script(name + "-views"));
              link.update("UPDATE recorder_store SET version = ?", VERSION);
            });
  }

  private static String script(String name) {
    try {
      return Resources.toString(Resources.getResource(Schema.class, name + ".sql"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
