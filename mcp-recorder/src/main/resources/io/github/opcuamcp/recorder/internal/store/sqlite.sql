CREATE TABLE recorder_series (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  server TEXT NOT NULL, node TEXT NOT NULL, events INTEGER NOT NULL, temporary INTEGER NOT NULL,
  feed TEXT NOT NULL, name TEXT NOT NULL, unit TEXT NOT NULL, facts TEXT NOT NULL,
  UNIQUE (server, node, events));
CREATE TABLE recorder_sample (
  series BIGINT NOT NULL, ticks BIGINT NOT NULL, value DOUBLE PRECISION, extra NOT NULL,
  PRIMARY KEY (series, ticks)) WITHOUT ROWID;
CREATE TABLE recorder_event (
  series BIGINT NOT NULL, ticks BIGINT NOT NULL, id BIGINT NOT NULL, source_ticks BIGINT NOT NULL,
  received BIGINT NOT NULL, source TEXT NOT NULL, message TEXT NOT NULL, severity INTEGER NOT NULL,
  fields TEXT NOT NULL, arrival INTEGER PRIMARY KEY AUTOINCREMENT,
  UNIQUE (series, id));
CREATE INDEX recorder_event_time ON recorder_event (series, ticks, arrival);

CREATE VIEW recorded_values AS
SELECT s.server, s.node, s.name, s.unit,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((ticks) - 116444736000000000) / 1e7, 'unixepoch') AS time,
  value,
  CASE WHEN (code & 31) <> 31 THEN plain END AS text,
  status,
  CASE WHEN (code & 31) = 31 THEN plain END AS gap,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((ticks + source) - 116444736000000000) / 1e7, 'unixepoch') AS source_time,
  CASE WHEN (code & 31) <> 31 THEN
    strftime('%Y-%m-%dT%H:%M:%fZ', ((ticks + (code >> 5) * 10000) - 116444736000000000) / 1e7, 'unixepoch') END AS receive_time,
  ticks
FROM recorder_series s JOIN (
  SELECT series, ticks, value,
    CASE typeof(extra) WHEN 'text' THEN json_extract(extra, '$[0]') ELSE extra END AS code,
    CASE typeof(extra) WHEN 'text' THEN json_extract(extra, '$[1]') ELSE 0 END AS source,
    CASE typeof(extra) WHEN 'text' THEN json_extract(extra, '$[2]') ELSE 0 END AS status,
    CASE typeof(extra) WHEN 'text' THEN json_extract(extra, '$[3]') END AS plain
  FROM recorder_sample) v ON v.series = s.id
WHERE s.events = 0;

CREATE VIEW recorded_events AS
SELECT s.server, s.node,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((ticks) - 116444736000000000) / 1e7, 'unixepoch') AS time,
  source, severity, message,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((nullif(source_ticks, 0)) - 116444736000000000) / 1e7, 'unixepoch') AS source_time,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((received) - 116444736000000000) / 1e7, 'unixepoch') AS receive_time,
  ticks
FROM recorder_series s JOIN recorder_event e ON e.series = s.id;

CREATE VIEW recorded_gaps AS
SELECT s.server, s.node, s.name,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((ticks) - 116444736000000000) / 1e7, 'unixepoch') AS start_time,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((SELECT min(ticks) FROM recorder_sample v WHERE v.series = g.series AND v.ticks > g.ticks) - 116444736000000000) / 1e7, 'unixepoch') AS end_time,
  cause
FROM recorder_series s JOIN recorder_gap g ON g.series = s.id;
