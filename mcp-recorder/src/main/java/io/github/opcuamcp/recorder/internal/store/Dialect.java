package io.github.opcuamcp.recorder.internal.store;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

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

  /** True if the schema is there; fails if something else is in its place. */
  boolean hasSchema(Link link);

  /** Makes the schema unless another process just did. */
  void create(Link link, Runnable schema);

  /** The name of the resource with its own tables and views. */
  String script();

  Optional<Lock> tryLock(Link link, String name);

  /** Makes room for samples of these times. Called outside a transaction. */
  void prepare(Link link, LongStream times);

  long bytes(Link link);

  /** The time by the database's own clock, if it has one. */
  OptionalLong now(Link link);

  /**
   * Deletes what it can of all samples before a time at a stroke, after running {@code rescue} with
   * the time that it chose.
   */
  void dropBefore(Link link, long time, LongConsumer rescue);

  /** Gives the space of the rows that were deleted between two times back to the system. */
  void reclaim(Link link, long from, long to);

  /** Faults that only a look at every page shows. */
  List<String> check(Link link);
}
