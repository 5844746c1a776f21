package io.github.opcuamcp.recorder.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.github.opcuamcp.core.internal.platform.lifetime.Owned;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Location;
import io.github.opcuamcp.recorder.internal.plan.Plan;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;

/** Opens the database, checks its version, and keeps a few connections for readers. */
public final class Store implements AutoCloseable {
  public static final int VERSION = 1;
  private static final int IDLE_LINKS = 2;

  private final Location location;
  private final BlockingQueue<Link> idle = new LinkedBlockingQueue<>(IDLE_LINKS);
  private volatile boolean closed;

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
    var link = new Link(location, dialect());
    if (!link.dialect().hasSchema(link)) {
      link.dialect()
          .create(
              link,
              () -> {
                link.execute(script(link.dialect().script()));
                link.update("INSERT INTO recorder_store (version) VALUES (?)", VERSION);
              });
    }
    return checked(link);
  }

  private static String script(String own) {
    try {
      return Resources.toString(Resources.getResource(Store.class, "common.sql"), UTF_8)
          + Resources.toString(Resources.getResource(Store.class, own), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Link checked(Link link) {
    long version = link.number("SELECT version FROM recorder_store");
    if (version != VERSION) {
      throw link.refusal(
          "has version " + version + ", and this program knows version " + VERSION,
          "Use the release that wrote it or a later one, or choose another store.");
    }
    return link;
  }

  private Optional<Link> existing() {
    Dialect dialect = dialect();
    if (!dialect.mayExist()) {
      return Optional.empty();
    }
    var link = new Link(location, dialect);
    if (dialect.hasSchema(link)) {
      return Optional.of(checked(link));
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
