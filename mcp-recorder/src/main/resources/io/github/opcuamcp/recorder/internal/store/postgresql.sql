CREATE TABLE recorder_series (
  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  server TEXT NOT NULL, node TEXT NOT NULL, events INTEGER NOT NULL, temporary INTEGER NOT NULL,
  feed TEXT NOT NULL, name TEXT NOT NULL, unit TEXT NOT NULL, facts TEXT NOT NULL,
  UNIQUE (server, node, events));
CREATE TABLE recorder_sample (
  series BIGINT NOT NULL, ticks BIGINT NOT NULL, value DOUBLE PRECISION, extra TEXT NOT NULL,
  PRIMARY KEY (series, ticks)) PARTITION BY RANGE (ticks);
CREATE TABLE recorder_event (
  series BIGINT NOT NULL, ticks BIGINT NOT NULL, id BIGINT NOT NULL, source_ticks BIGINT NOT NULL,
  received BIGINT NOT NULL, source TEXT NOT NULL, message TEXT NOT NULL, severity INTEGER NOT NULL,
  fields TEXT NOT NULL, arrival BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  UNIQUE (series, id));
CREATE INDEX recorder_event_time ON recorder_event (series, ticks, arrival);

CREATE VIEW recorded_values AS
SELECT s.server, s.node, s.name, s.unit,
  to_timestamp(((ticks) - 116444736000000000) / 1e7) AS time,
  value,
  CASE WHEN (code & 31) <> 31 THEN plain END AS text,
  status,
  CASE WHEN (code & 31) = 31 THEN plain END AS gap,
  to_timestamp(((ticks + source) - 116444736000000000) / 1e7) AS source_time,
  CASE WHEN (code & 31) <> 31 THEN
    to_timestamp(((ticks + (code >> 5) * 10000) - 116444736000000000) / 1e7) END AS receive_time,
  ticks
FROM recorder_series s JOIN (
  SELECT series, ticks, value,
    CASE WHEN extra LIKE '[%' THEN (replace(extra, '\u0000', '\u2400')::json ->> 0)::bigint ELSE extra::bigint END AS code,
    CASE WHEN extra LIKE '[%' THEN (replace(extra, '\u0000', '\u2400')::json ->> 1)::bigint ELSE 0 END AS source,
    CASE WHEN extra LIKE '[%' THEN (replace(extra, '\u0000', '\u2400')::json ->> 2)::bigint ELSE 0 END AS status,
    CASE WHEN extra LIKE '[%' THEN replace(extra, '\u0000', '\u2400')::json ->> 3 END AS plain
  FROM recorder_sample) v ON v.series = s.id
WHERE s.events = 0;

CREATE VIEW recorded_events AS
SELECT s.server, s.node,
  to_timestamp(((ticks) - 116444736000000000) / 1e7) AS time,
  source, severity, message,
  to_timestamp(((nullif(source_ticks, 0)) - 116444736000000000) / 1e7) AS source_time,
  to_timestamp(((received) - 116444736000000000) / 1e7) AS receive_time,
  ticks
FROM recorder_series s JOIN recorder_event e ON e.series = s.id;

CREATE VIEW recorded_gaps AS
SELECT s.server, s.node, s.name,
  to_timestamp(((ticks) - 116444736000000000) / 1e7) AS start_time,
  to_timestamp(((SELECT min(ticks) FROM recorder_sample v WHERE v.series = g.series AND v.ticks > g.ticks) - 116444736000000000) / 1e7) AS end_time,
  cause
FROM recorder_series s JOIN recorder_gap g ON g.series = s.id;
