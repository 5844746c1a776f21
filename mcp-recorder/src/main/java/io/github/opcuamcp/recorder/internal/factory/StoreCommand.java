package io.github.opcuamcp.recorder.internal.factory;

import static java.util.Objects.requireNonNull;

import io.github.opcuamcp.core.internal.host.command.Printable;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Amounts;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import io.github.opcuamcp.recorder.internal.store.Catalog;
import io.github.opcuamcp.recorder.internal.store.Origin;
import io.github.opcuamcp.recorder.internal.store.Store;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * {@code store}: a backup, and the two changes that no settings file may make. It names its store
 * itself, so that none is an accident.
 */
final class StoreCommand {
  private static final String USAGE =
      "Usage: opcua-mcp store limit STORE [keep=7d] [maxBytes=2GB], opcua-mcp store accept STORE NAME, or opcua-mcp store backup STORE FILE. STORE is the folder, or the jdbc:postgresql: URL with PGUSER and PGPASSWORD set.";

  private StoreCommand() {}

  static int run(List<String> operands, PrintStream out, PrintStream err) {
    try {
      if (operands.size() == 3 && operands.get(0).equals("backup")) {
        return backUp(
            location(operands.get(1)), Path.of(operands.get(2)).toAbsolutePath(), out, err);
      }
      boolean limit = operands.size() >= 3 && operands.get(0).equals("limit");
      if (!limit && !(operands.size() == 3 && operands.get(0).equals("accept"))) {
        throw new IllegalArgumentException("The command is incomplete");
      }
      Location location = location(operands.get(1));
      try (var store = new Store(location)) {
        out.println(
            Printable.of(
                store
                    .read(
                        link ->
                            limit
                                ? limit(new Catalog(link), operands.subList(2, operands.size()))
                                : accept(new Catalog(link), Plan.key(operands.get(2))))
                    .orElseThrow(
                        () -> new IllegalArgumentException("There is no store at " + location))));
      }
      return 0;
    } catch (IllegalArgumentException e) {
      err.println(Printable.of(e.getMessage() + ".\n" + USAGE));
      return 2;
    } catch (ToolException e) {
      err.println(Printable.of(e));
      return 1;
    }
  }

  private static int backUp(Location location, Path file, PrintStream out, PrintStream err) {
    if (location instanceof Location.Url) {
      throw new IllegalArgumentException("A PostgreSQL store is backed up with pg_dump");
    } else if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new IllegalArgumentException(file + " exists, and is not overwritten. Name a new file");
    } else if (!Files.isDirectory(requireNonNull(file.getParent()))) {
      throw new IllegalArgumentException("There is no folder " + file.getParent());
    }
    try (var store = new Store(location)) {
      if (!store.backUp(file)) {
        throw new IllegalArgumentException("There is no store at " + location);
      }
      out.println(
          Printable.of(
              "Wrote " + file + ". To restore it, put it into an empty folder as recordings.db."));
      return 0;
    } catch (IOException e) {
      err.println(Printable.of(file + " cannot be written: " + e));
      return 1;
    }
  }

  private static Location location(String text) {
    return Location.isUrl(text)
        ? new Location.Url(
            text,
            Optional.ofNullable(System.getenv("PGUSER")),
            Optional.ofNullable(System.getenv("PGPASSWORD")).map(secret -> () -> secret))
        : new Location.Folder(Path.of(text).toAbsolutePath());
  }

  private static String limit(Catalog catalog, List<String> pairs) {
    Limits before = catalog.limits().orElse(Limits.DEFAULT);
    Limits limits = before;
    for (String pair : pairs) {
      String value = pair.substring(pair.indexOf('=') + 1);
      if (pair.startsWith("keep=")) {
        limits = new Limits(Amounts.duration("keep", value), limits.maxBytes());
      } else if (pair.startsWith("maxBytes=")) {
        limits = new Limits(limits.keep(), Amounts.bytes("maxBytes", value));
      } else {
        throw new IllegalArgumentException(pair + " is neither keep= nor maxBytes=");
      }
    }
    catalog.set(limits);
    return "The store had "
        + before
        + ", and now has "
        + limits
        + ".\nA recording process deletes what lies beyond. Put the same into the settings, since a process that starts with more raises them again.";
  }

  private static String accept(Catalog catalog, String server) {
    Origin origin = catalog.origin(server);
    if (origin.equals(Origin.UNKNOWN)) {
      throw new IllegalArgumentException("The store has no server " + server);
    }
    catalog.save(server, origin.withUri(""));
    return "The next server that answers as " + server + " goes on with its recording.";
  }
}
