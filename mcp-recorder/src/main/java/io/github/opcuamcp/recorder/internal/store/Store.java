package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.internal.call.lifetime.Owned;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;

/** Opens the database, checks its version, and keeps a few connections for readers. */
public final class Store implements AutoCloseable {
  public static final int VERSION = Schema.VERSION;
  private static final int IDLE_LINKS = 2;

  private final Location location;
  private final BlockingQueue<Link> idle = new LinkedBlockingQueue<>(IDLE_LINKS);
  private volatile boolean closed;
  private volatile boolean sessionsChecked;

  public Store(Location location) {
    this.location = location;
  }

  @Inject
  Store(Plan plan, Owned lifetime) {
    this(plan.location());
    lifetime.own(this);
  }

  /** A driver is loaded only here. */
  private Dialect dialect() {
    return location instanceof Location.Folder folder
        ? new Sqlite(folder.path())
        : new Postgres((Location.Url) location);
  }

  /** A connection of the caller's own. The store is made if there is none. */
  public Link open() {
    Link link = connect();
    if (!link.dialect().hasSchema(link)) {
      Schema.create(link);
    }
    Schema.upgrade(link);
    return link;
  }

  private Link connect() {
    var link = new Link(location, dialect());
    if (!sessionsChecked) {
      try {
        link.dialect().requireOwnSession(link, () -> new Link(location, dialect()));
      } catch (ToolException e) {
        link.close();
        throw e;
      }
      sessionsChecked = true;
    }
    return link;
  }

  /**
   * Writes a consistent copy of a SQLite store, of whatever version, to a new file. False if there
   * is no store.
   */
  public boolean backUp(Path file) throws IOException {
    if (!dialect().mayExist()) {
      return false;
    }
    Path partial = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".partial");
    try (Link link = connect()) {
      link.update("VACUUM INTO ?", partial.toString());
      try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      Files.move(partial, file);
      return true;
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private Optional<Link> existing() {
    Dialect dialect = dialect();
    if (!dialect.mayExist()) {
      return Optional.empty();
    }
    Link link = connect();
    if (dialect.hasSchema(link)) {
      Schema.upgrade(link);
      return Optional.of(link);
    }
    link.close();
    return Optional.empty();
  }

  /**
   * Empty if there is no store yet. The work may run twice, since a kept connection can be dead.
   */
  public <T> Optional<T> read(Function<Link, T> work) {
    Link kept = idle.poll();
    if (kept != null) {
      try {
        kept.requireCurrent();
        return Optional.of(use(kept, work));
      } catch (ToolException e) {
        if (!e.is(ErrorKind.IO)) {
          throw e;
        }
      }
    }
    return existing().map(link -> use(link, work));
  }

  private <T> T use(Link link, Function<Link, T> work) {
    try {
      return work.apply(link);
    } finally {
      if (!link.isOpen() || closed || !idle.offer(link)) {
        link.close();
      }
    }
  }

  /** Reads every page, and tries a write that changes nothing. Gives the faults. */
  public static List<String> check(Link link) {
    List<String> faults = link.dialect().check(link);
    if (faults.isEmpty()) {
      link.update("UPDATE recorder_store SET version = version WHERE version < 0");
    }
    return faults;
  }

  @Override
  public void close() {
    closed = true;
    for (Link link = idle.poll(); link != null; link = idle.poll()) {
      link.close();
    }
  }
}
