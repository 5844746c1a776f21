package io.github.opcuamcp.recorder.internal.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What differs between the two databases. */
interface Dialect {
  /** Something that one connection at a time can hold, and that its process's death sets free. */
  interface Lock extends AutoCloseable {
    @Override
    void close();
  }

  /** False if there is surely no store yet. */
  boolean mayExist();

  Connection connect() throws SQLException, IOException;

  /**
   * Changes when another store takes this one's place, where the database itself would not notice.
   */
  default String identity() {
    return "";
  }

  /** Leaves a replaced store so that nothing of it passes into the new one. */
  default void abandon(Link link) {}

  /** Fails if locks would not work between connections like these. */
  default void requireOwnSession(Link link, Supplier<Link> another) {}

  /** See {@link Link#expireWhenIdle}. */
  default void expireWhenIdle(Link link) {}

  /** True if the schema is there; fails if something else is in its place. */
  boolean hasSchema(Link link);

  /** Changes the schema in one transaction, one process at a time. */
  void alone(Link link, Runnable change);

  /** Does what is left of an upgrade, in steps that each leave the store whole. */
  void finishUpgrade(Link link);

  /** What its scripts' names start with. */
  String name();

  Optional<Lock> tryLock(Link link, String name);

  /** What the store takes on its disk. */
  long bytes(Link link);

  /** What counts against {@code maxBytes}, given what all rows take by {@link #sampleBytes}. */
  long used(Link link, long rowBytes);

  /** SQL for about what a row of samples takes, with its index. */
  String sampleBytes();

  /** The time by the database's own clock, if it has one. */
  OptionalLong now(Link link);

  /**
   * Makes the space of deleted rows usable again. With {@code shrink} it goes back to the system,
   * which may hold up the writer.
   */
  void reclaim(Link link, boolean shrink);

  /** Faults that only a look at every page shows. */
  List<String> check(Link link);
}
