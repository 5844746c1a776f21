-- Nearly all rows are where they were filed, and only a branch of their own lets a filter on ticks use the index.
CREATE OR REPLACE VIEW recorder_placed AS
SELECT server, node, name, unit, ticks, ticks AS filed, value, extra
FROM recorder_series s JOIN recorder_sample v ON v.series = s.id
WHERE events = 0 AND shift = 0 AND (ends IS NULL OR ticks <= ends)
UNION ALL
SELECT server, node, name, unit, ticks + shift, ticks, value, extra
FROM recorder_series s JOIN recorder_sample v ON v.series = s.id
WHERE events = 0 AND shift <> 0 AND (ends IS NULL OR ticks <= ends);

CREATE OR REPLACE VIEW recorded_values AS
SELECT server, node, name, unit,
  to_timestamp(((ticks) - 116444736000000000) / 1e7) AS time,
  value,
  CASE WHEN (code & 31) <> 31 THEN plain END AS text,
  status,
  CASE WHEN (code & 31) = 31 THEN plain END AS gap,
  to_timestamp(((filed + source) - 116444736000000000) / 1e7) AS source_time,
  CASE WHEN (code & 31) <> 31 THEN
    to_timestamp(((ticks + (code >> 5) * 10000) - 116444736000000000) / 1e7) END AS receive_time,
  ticks
FROM (
  SELECT server, node, name, unit, ticks, filed, value,
    CASE WHEN extra LIKE '[%' THEN (replace(extra, '\u0000', '\u2400')::json ->> 0)::bigint ELSE extra::bigint END AS code,
    CASE WHEN extra LIKE '[%' THEN (replace(extra, '\u0000', '\u2400')::json ->> 1)::bigint ELSE 0 END AS source,
    CASE WHEN extra LIKE '[%' THEN (replace(extra, '\u0000', '\u2400')::json ->> 2)::bigint ELSE 0 END AS status,
    CASE WHEN extra LIKE '[%' THEN replace(extra, '\u0000', '\u2400')::json ->> 3 END AS plain
  FROM recorder_placed) v;

CREATE OR REPLACE VIEW recorded_events AS
SELECT s.server, s.node,
  to_timestamp(((ticks + shift) - 116444736000000000) / 1e7) AS time,
  source, severity, message,
  to_timestamp(((nullif(source_ticks, 0)) - 116444736000000000) / 1e7) AS source_time,
  to_timestamp(((received + shift) - 116444736000000000) / 1e7) AS receive_time,
  ticks + shift AS ticks
FROM recorder_series s JOIN recorder_event e ON e.series = s.id;

CREATE OR REPLACE VIEW recorded_gaps AS
SELECT s.server, s.node, s.name,
  to_timestamp(((ticks + shift) - 116444736000000000) / 1e7) AS start_time,
  to_timestamp(((
    SELECT min(o.shift + (
      SELECT min(ticks) FROM recorder_sample v
      WHERE v.series = o.id AND v.ticks > g.ticks + s.shift - o.shift AND (o.ends IS NULL OR v.ticks <= o.ends)))
    FROM recorder_series o WHERE o.variable = s.variable) - 116444736000000000) / 1e7) AS end_time,
  cause
FROM recorder_series s JOIN recorder_gap g ON g.series = s.id
WHERE s.ends IS NULL OR g.ticks <= s.ends;
