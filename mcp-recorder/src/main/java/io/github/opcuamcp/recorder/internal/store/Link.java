package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Location;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One connection, for one thread at a time. A failure closes it, which rolls its transaction back.
 */
public final class Link implements AutoCloseable {
  /** The detail of a failure that names it as the cause of a gap. */
  public static final String CAUSE = "cause";

  /** Reads the current row. */
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Adds the rows of a batch. */
  interface Filler {
    void fill(PreparedStatement statement) throws SQLException;
  }

  private final Location location;
  private final Dialect dialect;
  private final Connection connection;
  private final String identity;
  private boolean open = true;
  private int fetchSize;

  Link(Location location, Dialect dialect) {
    this.location = location;
    this.dialect = dialect;
    try {
      connection = dialect.connect();
      identity = dialect.identity();
    } catch (SQLException | IOException e) {
      throw failure(location, e);
    }
  }

  Dialect dialect() {
    return dialect;
  }

  public boolean isOpen() {
    return open;
  }

  /** What the store takes on its disk. */
  public long bytes() {
    return dialect.bytes(this);
  }

  /**
   * Takes the right to record a server, unless another connection has it. Running the result gives
   * it back.
   */
  public Optional<Runnable> tryHold(String server) {
    return dialect.tryLock(this, "server " + server).map(lock -> lock::close);
  }

  /** True if another connection has the right to record a server. */
  public boolean isHeld(String server) {
    Optional<Runnable> free = tryHold(server);
    free.ifPresent(Runnable::run);
    return free.isEmpty();
  }

  /** Fails if another store has been put in the place of the one that this connection has open. */
  public void requireCurrent() {
    if (!dialect.identity().equals(identity)) {
      dialect.abandon(this);
      throw replaced();
    }
  }

  public ToolException replaced() {
    return refusal("was restored or replaced while it was open", "It is opened again.");
  }

  /** Has the database end this connection, and so free what it holds, if its process freezes. */
  public void expireWhenIdle() {
    dialect.expireWhenIdle(this);
  }

  <T> List<T> query(String sql, Reader<T> reader, @Nullable Object... arguments) {
    return queryWhile(sql, reader, row -> true, arguments);
  }

  /** The rows up to and including the first that {@code goesOn} refuses. */
  <T> List<T> queryWhile(
      String sql, Reader<T> reader, Predicate<T> goesOn, @Nullable Object... arguments) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, arguments);
      statement.setFetchSize(fetchSize);
      List<T> found = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        for (boolean more = true; more && rows.next(); ) {
          T row = reader.read(rows);
          found.add(row);
          more = goesOn.test(row);
        }
      }
      return found;
    } catch (SQLException e) {
      throw fail(e);
    }
  }

  /** The first column of the first row; 0 if there is none, or it is NULL. */
  long number(String sql, @Nullable Object... arguments) {
    return query(sql, row -> row.getLong(1), arguments).stream().findFirst().orElse(0L);
  }

  int update(String sql, @Nullable Object... arguments) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, arguments);
      return statement.executeUpdate();
    } catch (SQLException e) {
      throw fail(e);
    }
  }

  void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    } catch (SQLException e) {
      throw fail(e);
    }
  }

  void batch(String sql, Filler filler) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      filler.fill(statement);
      statement.executeBatch();
    } catch (SQLException e) {
      throw fail(e);
    }
  }

  static void bind(PreparedStatement statement, @Nullable Object... arguments) throws SQLException {
    for (int i = 0; i < arguments.length; i++) {
      // PostgreSQL's text cannot hold NUL. Exact text is kept in JSON, where it is escaped.
      statement.setObject(
          i + 1, arguments[i] instanceof String text ? text.replace('\0', '␀') : arguments[i]);
    }
  }

  /**
   * For queries whose rows may be large. PostgreSQL's driver holds a whole result in memory, unless
   * it is in a transaction.
   */
  public <T> T fewAtATime(Supplier<T> queries) {
    if (location instanceof Location.Folder) {
      return queries.get();
    }
    List<T> result = new ArrayList<>();
    fetchSize = 16;
    try {
      transaction(() -> result.add(queries.get()));
    } finally {
      fetchSize = 0;
    }
    return result.get(0);
  }

  public void transaction(Runnable work) {
    try {
      connection.setAutoCommit(false);
      work.run();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      throw fail(e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  ToolException fail(SQLException cause) {
    close();
    return failure(location, cause);
  }

  ToolException refusal(String fault, String hint) {
    close();
    return new ToolException(
            ErrorKind.IO,
            "The recorder's store " + location + " " + fault + ". It is left as it is.")
        .withHint(hint);
  }

  private static ToolException failure(Location location, Exception cause) {
    Exception root =
        cause instanceof SQLException sql && sql.getNextException() != null
            ? sql.getNextException()
            : cause;
    String text = root instanceof IOException ? root.toString() : String.valueOf(root.getMessage());
    boolean full =
        text.contains("SQLITE_FULL")
            || (root instanceof SQLException sql && "53100".equals(sql.getSQLState()));
    boolean damaged = text.contains("SQLITE_CORRUPT") || text.contains("SQLITE_NOTADB");
    String hint;
    if (full) {
      hint =
          "Free some space; recording then resumes by itself. `opcua-mcp store limit` lowers maxBytes.";
    } else if (damaged) {
      hint =
          "It is left as it is. Restore it from a backup, or move the folder away to begin a new one.";
    } else if (root instanceof SQLException sql && isBusy(sql)) {
      hint =
          "The database is short of room, or another client holds it up. Its log says more; this is tried again.";
    } else if (location instanceof Location.Folder) {
      hint = "It must be a folder on a local disk with free space, which this user may write to.";
    } else {
      hint =
          "Check that PostgreSQL runs, the URL, username and password, and that the user may create tables.";
    }
    return new ToolException(
            ErrorKind.IO,
            "The recorder's store "
                + location
                + (full ? " is on a full disk: " : damaged ? " is damaged: " : " cannot be used: ")
                + text.lines().findFirst().orElse("").replaceFirst("\\.?$", "."))
        .withHint(hint)
        .withDetail(CAUSE, full ? Cause.DISK_FULL.key() : Cause.STORE_FAILED.key())
        .withCause(cause);
  }

  /**
   * PostgreSQL's classes of insufficient resources, locks not granted and an operator's
   * intervention.
   */
  private static boolean isBusy(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("(53|55|57|40|25).*");
  }

  static void closeQuietly(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LoggerFactory.getLogger(Link.class).debug("A connection did not close", e);
    }
  }

  @Override
  public void close() {
    open = false;
    closeQuietly(connection);
  }
}
