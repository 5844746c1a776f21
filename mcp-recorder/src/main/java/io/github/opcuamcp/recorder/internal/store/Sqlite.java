package io.github.opcuamcp.recorder.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.Lock;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** One file in write-ahead mode, so that readers and the writer do not wait for each other. */
record Sqlite(Path folder) implements Dialect {
  private static final int BUSY_MILLIS = 60_000;

  private Path file() {
    return folder.resolve("recordings.db");
  }

  @Override
  public boolean mayExist() {
    return !Files.notExists(file());
  }

  @Override
  public Connection connect() throws SQLException, IOException {
    Files.createDirectories(folder);
    var config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_MILLIS);
    config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    config.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    config.setGetGeneratedKeys(false);
    // A commit touches the last pages of every series, which should all be in memory.
    config.setCacheSize(-96_000);
    config.setJournalSizeLimit(64_000_000);
    Connection connection = config.createConnection("jdbc:sqlite:" + file().toUri());
    try (Statement statement = connection.createStatement()) {
      // Those pages are rewritten often, and a checkpoint copies each only once.
      statement.execute("PRAGMA wal_autocheckpoint = 10000");
    } catch (SQLException e) {
      Link.closeQuietly(connection);
      throw e;
    }
    return connection;
  }

  @Override
  public boolean hasSchema(Link link) {
    List<String> tables = link.query("SELECT name FROM sqlite_master", row -> row.getString(1));
    if (!tables.isEmpty() && !tables.contains("recorder_store")) {
      throw link.refusal("holds a database that is no recording", "Choose another folder.");
    }
    return !tables.isEmpty();
  }

  @Override
  public String identity() {
    try {
      return String.valueOf(Files.readAttributes(file(), BasicFileAttributes.class).fileKey());
    } catch (IOException e) {
      return e.toString();
    }
  }

  /** The log goes by the file's name, and would be played into the new file. */
  @Override
  public void abandon(Link link) {
    link.query("PRAGMA wal_checkpoint(TRUNCATE)", row -> true);
  }

  @Override
  public void alone(Link link, Runnable change) {
    if (!hasSchema(link)) {
      link.execute("PRAGMA auto_vacuum = INCREMENTAL");
    }
    finishUpgrade(link);
    link.transaction(change);
  }

  /** A backup that is put back is not in write-ahead mode yet. */
  @Override
  public void finishUpgrade(Link link) {
    link.query("PRAGMA journal_mode = WAL", row -> true);
  }

  @Override
  public String name() {
    return "sqlite";
  }

  /**
   * An empty database as the lock, since a FileLock is lost when any other channel to its file
   * closes.
   */
  @Override
  public Optional<Lock> tryLock(Link link, String name) {
    Path file =
        folder.resolve(
            Hashing.sha256().hashString(name, UTF_8).toString().substring(0, 16) + ".lock");
    var config = new SQLiteConfig();
    config.setBusyTimeout(0);
    config.setJournalMode(SQLiteConfig.JournalMode.OFF);
    try {
      Connection holder = config.createConnection("jdbc:sqlite:" + file.toUri());
      try (Statement statement = holder.createStatement()) {
        statement.execute("BEGIN IMMEDIATE");
      } catch (SQLException e) {
        holder.close();
        throw e;
      }
      return Optional.of(() -> Link.closeQuietly(holder));
    } catch (SQLException e) {
      if (e.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
        return Optional.empty();
      }
      throw link.fail(e);
    }
  }

  @Override
  public long used(Link link, long rowBytes) {
    return bytes(link);
  }

  @Override
  public String sampleBytes() {
    return "28 + length(extra)";
  }

  @Override
  public long bytes(Link link) {
    return link.number(
        "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
  }

  @Override
  public OptionalLong now(Link link) {
    return OptionalLong.empty();
  }

  @Override
  public void reclaim(Link link, boolean shrink) {
    for (long left = link.number("PRAGMA freelist_count"); left > 0; left -= 2000) {
      link.execute("PRAGMA incremental_vacuum(2000)");
      Cutter.giveWay();
    }
  }

  @Override
  public List<String> check(Link link) {
    return link.query("PRAGMA quick_check(3)", row -> row.getString(1)).stream()
        .filter(line -> !line.equals("ok"))
        .toList();
  }
}
