package io.github.opcuamcp.recorder.internal.plan;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Where a store is. */
public sealed interface Location {
  String POSTGRESQL = "jdbc:postgresql:";

  /** A folder for SQLite. */
  record Folder(Path path) implements Location {
    @Override
    public String toString() {
      return path.toString();
    }
  }

  /** A PostgreSQL database. The password is fetched for each connection. */
  record Url(String url, Optional<String> username, Optional<Supplier<String>> password)
      implements Location {
    public Url {
      if (!url.startsWith(POSTGRESQL) || url.replaceFirst("(?s)\\?.*", "").contains("@")) {
        throw new IllegalArgumentException(
            "store must be a folder, or a URL such as jdbc:postgresql://host:5432/database with username and password beside it");
      }
    }

    /** Without the parameters, which may hold a password. */
    @Override
    public String toString() {
      return url.replaceFirst("(?s)\\?.*", "");
    }
  }

  /** True for text that is not meant as a folder. */
  static boolean isUrl(String text) {
    return text.startsWith("jdbc:") || text.contains("://");
  }
}
