package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.recorder.internal.plan.Location;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;

/** A database that several recorders and hosts share. */
record Postgres(Location.Url location) implements Dialect {
  private static final String PARTITIONED = "recorder_sample_1";

  /** What the small tables and the empty indexes take. */
  private static final long FIXED_BYTES = 300_000;

  private static final String LOCK_KEY =
      "hashtextextended(current_schema() || ' recorder ' || ?, 0)";

  @Override
  public boolean mayExist() {
    return true;
  }

  @Override
  public Connection connect() throws SQLException {
    var properties = new Properties();
    location.username().ifPresent(name -> properties.setProperty("user", name));
    location.password().ifPresent(secret -> properties.setProperty("password", secret.get()));
    properties.putAll(
        Map.of(
            "ApplicationName",
            "opcua-mcp",
            "reWriteBatchedInserts",
            "true",
            "connectTimeout",
            "5",
            "loginTimeout",
            "10",
            "socketTimeout",
            "120",
            "tcpKeepAlive",
            "true"));
    // DriverManager.getConnection would quote a malformed URL, with its password.
    Connection connection =
        DriverManager.getDriver(location.url()).connect(location.url(), properties);
    try (Statement statement = connection.createStatement()) {
      // The locks of a host that lost its power must not last for the system's two hours.
      statement.execute(
          "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 3; SET tcp_user_timeout = 15000; SET jit = off");
    } catch (SQLException e) {
      Link.closeQuietly(connection);
      throw e;
    }
    return connection;
  }

  @Override
  public boolean hasSchema(Link link) {
    return link.number(
            "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'recorder_store'")
        > 0;
  }

  /**
   * A pooler that lends a server process for one transaction lends its locks to the next client
   * too.
   */
  @Override
  public void requireOwnSession(Link link, Supplier<Link> another) {
    String process = "SELECT pg_backend_pid()";
    long own = link.number(process);
    var shared = new AtomicBoolean();
    try (Link other = another.get()) {
      other.transaction(
          () -> shared.set(other.number(process) == own || link.number(process) != own));
    }
    if (shared.get()) {
      throw link.refusal(
          "is behind a pooler in transaction mode, where two recorders would both hold a server",
          "Connect to PostgreSQL directly, or set the pooler to session mode.");
    }
  }

  /** The first of the two is there from PostgreSQL 14 on. */
  @Override
  public void expireWhenIdle(Link link) {
    link.query(
        "SELECT set_config(name, '15s', false) FROM pg_settings WHERE name IN ('idle_session_timeout', 'idle_in_transaction_session_timeout')",
        row -> true);
  }

  @Override
  public void alone(Link link, Runnable work) {
    link.transaction(
        () -> {
          link.query("SELECT pg_advisory_xact_lock(" + LOCK_KEY + ")", row -> true, "schema");
          work.run();
        });
  }

  @Override
  public String name() {
    return "postgresql";
  }

  /** The lock is the writing connection's own, so whoever has lost it cannot write either. */
  @Override
  public Optional<Lock> tryLock(Link link, String name) {
    if (link.number("SELECT pg_try_advisory_lock(" + LOCK_KEY + ")::int", name) == 0) {
      return Optional.empty();
    }
    return Optional.of(
        () -> {
          if (link.isOpen()) {
            link.number("SELECT pg_advisory_unlock(" + LOCK_KEY + ")::int", name);
          }
        });
  }

  /**
   * Version 1 had a partition for each hour, and a statement over thousands runs out of locks. Each
   * is moved alone.
   */
  @Override
  public void finishUpgrade(Link link) {
    if (link.number("SELECT count(to_regclass(?))", PARTITIONED) == 0) {
      return;
    }
    for (String partition :
        link.query(
            "SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent = to_regclass(?) ORDER BY 1",
            row -> row.getString(1),
            PARTITIONED)) {
      alone(
          link,
          () -> {
            if (link.number("SELECT count(to_regclass(?))", partition) > 0) {
              link.execute(
                  "INSERT INTO recorder_sample SELECT series, ticks, value, extra FROM "
                      + partition
                      + "; DROP TABLE "
                      + partition);
            }
          });
    }
    // A view of someone's own may still name it, and is no reason to stop.
    alone(
        link,
        () ->
            link.execute(
                "DO $$ BEGIN DROP TABLE IF EXISTS "
                    + PARTITIONED
                    + "; EXCEPTION WHEN dependent_objects_still_exist THEN NULL; END $$"));
  }

  /**
   * Files keep the space of deleted rows for as long as any client's transaction is open, so they
   * are no measure.
   */
  @Override
  public long used(Link link, long rowBytes) {
    return FIXED_BYTES + rowBytes;
  }

  @Override
  public String sampleBytes() {
    return "100 + pg_column_size(extra)";
  }

  @Override
  public long bytes(Link link) {
    return link.number(
        "SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class WHERE relkind = 'r' AND relname LIKE 'recorder\\_%' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())");
  }

  @Override
  public OptionalLong now(Link link) {
    return OptionalLong.of(
        Ticks.of(
            Instant.ofEpochSecond(link.number("SELECT ceil(extract(epoch FROM now()))::bigint"))));
  }

  /**
   * Writers queue behind a statement that waits for an exclusive lock, so it passes over a table
   * that is in use.
   */
  @Override
  public void reclaim(Link link, boolean shrink) {
    link.execute(
        "VACUUM (SKIP_LOCKED" + (shrink ? ", FULL" : "") + ") recorder_sample, recorder_event");
  }

  @Override
  public List<String> check(Link link) {
    return List.of();
  }
}
