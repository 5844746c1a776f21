package io.github.opcuamcp.recorder.internal.store;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.history.Ticks;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.json.RecordCodec;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.recorder.internal.plan.Limits;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The small tables: servers, series, recordings, processes and limits. Servers go by {@link
 * Plan#key}.
 */
public record Catalog(Link link) {
  private static final long PRESENT = 5 * Ticks.PER_SECOND;
  private static final RecordCodec<Facts> FACTS = RecordCodec.of(Facts.class);
  private static final RecordCodec<Origin> ORIGIN = RecordCodec.of(Origin.class);
  private static final RecordCodec<Presence> PRESENCE = RecordCodec.of(Presence.class);
  private static final RecordCodec<Recording.Order> ORDER = RecordCodec.of(Recording.Order.class);

  // One statement, so that the heartbeat and the last row are of the same commit.
  private static final String SERIES =
      """
      SELECT s.id, s.node, s.events, s.temporary, s.facts,
        (SELECT min(ticks) FROM recorder_sample WHERE series = s.id),
        (SELECT max(ticks) FROM recorder_sample WHERE series = s.id),
        (SELECT max(ticks) FROM recorder_gap WHERE series = s.id), f.heard, f.stamped
      FROM recorder_series s LEFT JOIN recorder_feed f ON f.id = s.feed
      """;

  private static <T> String json(RecordCodec<T> codec, T value) {
    return Json.write(codec.write(value));
  }

  private static <T> T parse(RecordCodec<T> codec, String json) throws SQLException {
    try {
      return codec.read(Json.parse(json), "");
    } catch (ToolException | IllegalArgumentException e) {
      throw new SQLException("a row is malformed: " + e.getMessage(), e);
    }
  }

  private static Series seriesOf(ResultSet row) throws SQLException {
    long last = row.getLong(7);
    return new Series(
        row.getLong(1),
        new Series.Key(NodeAddress.parse(row.getString(2)), row.getInt(3) == 1),
        row.getInt(4) == 1,
        parse(FACTS, row.getString(5)),
        row.getLong(6),
        last,
        last != Ticks.NONE && last == row.getLong(8),
        row.getLong(9),
        row.getLong(10));
  }

  List<Series> allSeries() {
    return link.query(SERIES, Catalog::seriesOf);
  }

  public List<Series> series(String server) {
    return link.query(SERIES + "WHERE s.server = ? ORDER BY s.id", Catalog::seriesOf, server);
  }

  public Optional<Series> series(String server, Series.Key key) {
    return link
        .query(
            SERIES + "WHERE s.server = ? AND s.node = ? AND s.events = ?",
            Catalog::seriesOf,
            server,
            key.node().toString(),
            key.events() ? 1 : 0)
        .stream()
        .findFirst();
  }

  /** Gives the series' id. */
  public long register(String server, Series.Key key, boolean temporary, String feed, Facts facts) {
    return link.number(
        """
        INSERT INTO recorder_series (server, node, events, temporary, feed, name, unit, facts) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (server, node, events) DO UPDATE SET temporary = recorder_series.temporary * excluded.temporary,
          feed = excluded.feed, name = excluded.name, unit = excluded.unit, facts = excluded.facts
        RETURNING id
        """,
        server,
        key.node().toString(),
        key.events() ? 1 : 0,
        temporary ? 1 : 0,
        feed,
        facts.name(),
        facts.unitSince(Ticks.NONE).orElse(""),
        json(FACTS, facts));
  }

  public void beat(String server, String feed, long heard, long stamped) {
    link.update(
        "INSERT INTO recorder_feed VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET heard = excluded.heard, stamped = excluded.stamped",
        feed,
        server,
        heard,
        stamped);
  }

  public void endFeed(String feed) {
    link.update("DELETE FROM recorder_feed WHERE id = ?", feed);
  }

  public void endFeeds(String server) {
    link.update("DELETE FROM recorder_feed WHERE server = ?", server);
  }

  public Origin origin(String server) {
    return link
        .query(
            "SELECT origin FROM recorder_server WHERE name = ?",
            row -> parse(ORIGIN, row.getString(1)),
            server)
        .stream()
        .findFirst()
        .orElse(Origin.UNKNOWN);
  }

  public void save(String server, Origin origin) {
    link.update(
        "INSERT INTO recorder_server VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET origin = excluded.origin",
        server,
        json(ORIGIN, origin));
  }

  public void add(Recording recording) {
    link.update(
        "INSERT INTO recorder_recording VALUES (?, ?, ?, ?, ?, ?)",
        recording.id(),
        recording.server(),
        recording.owner(),
        recording.started(),
        recording.ends(),
        json(ORDER, recording.order()));
  }

  /** Those that end after a time, newest first. */
  public List<Recording> recordings(String server, long endingAfter) {
    return link.query(
        "SELECT id, owner, started, ends, asked FROM recorder_recording WHERE server = ? AND ends > ? ORDER BY started DESC",
        row ->
            new Recording(
                row.getString(1),
                server,
                row.getString(2),
                row.getLong(3),
                row.getLong(4),
                parse(ORDER, row.getString(5))),
        server,
        endingAfter);
  }

  public void stop(String recording, long time) {
    link.update(
        "UPDATE recorder_recording SET ends = ? WHERE id = ? AND ends > ?", time, recording, time);
  }

  public void announce(String server, Presence presence, long now) {
    link.update(
        "INSERT INTO recorder_process VALUES (?, ?, ?, ?) ON CONFLICT (server, id) DO UPDATE SET seen = excluded.seen, state = excluded.state",
        server,
        presence.process(),
        now,
        json(PRESENCE, presence));
  }

  public void leave(String process) {
    link.update("DELETE FROM recorder_process WHERE id = ?", process);
  }

  public List<Presence> present(String server, long now) {
    return link.query(
        "SELECT state FROM recorder_process WHERE server = ? AND seen > ?",
        row -> parse(PRESENCE, row.getString(1)),
        server,
        now - PRESENT);
  }

  /** Empty until something has been recorded. */
  public Optional<Limits> limits() {
    return link
        .query(
            "SELECT keep_ms, max_bytes FROM recorder_store WHERE keep_ms IS NOT NULL",
            row -> new Limits(Duration.ofMillis(row.getLong(1)), row.getLong(2)))
        .stream()
        .findFirst();
  }

  public void set(Limits limits) {
    link.update(
        "UPDATE recorder_store SET keep_ms = ?, max_bytes = ?",
        limits.keep().toMillis(),
        limits.maxBytes());
  }

  /** Raises the store's limits to these, and never lowers one. */
  public void raise(Limits limits) {
    link.transaction(
        () -> {
          // Takes the row's lock, for which PostgreSQL's SELECT would not wait.
          link.update("UPDATE recorder_store SET version = version");
          set(limits().orElse(limits).atLeast(limits));
        });
  }
}
