package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.internal.platform.history.Ticks;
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
import java.util.concurrent.locks.Lock;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/**
 * A database that several recorders and hosts share. Samples are in one partition for each hour.
 */
record Postgres(Location.Url location) implements Dialect {
  private static final String PARTITION = "recorder_sample_";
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
    }
    return connection;
  }

  @Override
  public boolean hasSchema(Link link) {
    return link.number(
            "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'recorder_store'")
        > 0;
  }

  @Override
  public void create(Link link, Runnable schema) {
    alone(
        link,
        () -> {
          if (!hasSchema(link)) {
            schema.run();
          }
        });
  }

  private static void alone(Link link, Runnable work) {
    link.transaction(
        () -> {
          link.query("SELECT pg_advisory_xact_lock(" + LOCK_KEY + ")", row -> true, "schema");
          work.run();
        });
  }

  @Override
  public String script() {
    return "postgresql.sql";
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

  private static List<Long> hours(Link link) {
    return link.query(
        "SELECT substr(relname, 17)::bigint FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = 'recorder_sample'::regclass ORDER BY 1",
        row -> row.getLong(1));
  }

  @Override
  public void prepare(Link link, LongStream times) {
    times
        .map(time -> time / Retention.HOUR)
        .distinct()
        .forEach(
            hour -> {
              if (link.number("SELECT count(to_regclass(?))", PARTITION + hour) == 0) {
                alone(
                    link,
                    () -> {
                      if (!hours(link).contains(hour)) {
                        // Unlike CREATE ... PARTITION OF, attaching does not wait for a dashboard's
                        // long query.
                        link.execute(
                            "CREATE TABLE " + PARTITION + hour + " (LIKE recorder_sample)");
                        link.execute(
                            "ALTER TABLE recorder_sample ATTACH PARTITION "
                                + PARTITION
                                + hour
                                + " FOR VALUES FROM ("
                                + hour * Retention.HOUR
                                + ") TO ("
                                + (hour + 1) * Retention.HOUR
                                + ")");
                      }
                    });
              }
            });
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

  @Override
  public void dropBefore(Link link, long time, LongConsumer rescue) {
    long kept = time / Retention.HOUR;
    List<Long> old = hours(link).stream().filter(hour -> hour < kept).toList();
    if (!old.isEmpty()) {
      rescue.accept(kept * Retention.HOUR);
      old.forEach(hour -> briefly(link, "DROP TABLE IF EXISTS " + PARTITION + hour));
    }
  }

  @Override
  public void reclaim(Link link, long from, long to) {
    hours(link).stream()
        .filter(hour -> hour >= from / Retention.HOUR && hour * Retention.HOUR < to)
        .forEach(hour -> briefly(link, "VACUUM FULL " + PARTITION + hour));
    briefly(link, "VACUUM FULL recorder_event");
  }

  /**
   * Writers queue behind a statement that waits for an exclusive lock, so it must not wait long.
   */
  private static void briefly(Link link, String sql) {
    link.execute("SET lock_timeout = 1000");
    link.execute(sql);
    link.execute("RESET lock_timeout");
  }

  @Override
  public List<String> check(Link link) {
    return List.of();
  }
}
