package io.github.opcuamcp.testkit;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** The PostgreSQL server that {@code .ci/postgres} starts. */
public final class Databases {
  private Databases() {}

  /** The URL of an empty schema. */
  public static String create() {
    String server =
        requireNonNull(System.getenv("RECORDER_TEST_POSTGRES"), "Source .ci/postgres first");
    String schema = "test_" + UUID.randomUUID().toString().replace('-', '_');
    try (Connection connection = DriverManager.getConnection(server);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA " + schema);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return server + "&currentSchema=" + schema + "&ApplicationName=" + schema;
  }

  /** The URL of an empty database, for a test that other tests' open transactions would disturb. */
  public static String createApart() {
    String server =
        requireNonNull(System.getenv("RECORDER_TEST_POSTGRES"), "Source .ci/postgres first");
    String name = "test_" + UUID.randomUUID().toString().replace('-', '_');
    try (Connection connection = DriverManager.getConnection(server);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return server.replaceFirst("/\\w+\\?", "/" + name + "?");
  }
}
