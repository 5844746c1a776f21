-- Nearly all rows are where they were filed, and only a branch of their own lets a filter on ticks use the index.
CREATE VIEW recorder_placed AS
SELECT server, node, name, unit, ticks, ticks AS filed, value, extra
FROM recorder_series s JOIN recorder_sample v ON v.series = s.id
WHERE events = 0 AND shift = 0 AND (ends IS NULL OR ticks <= ends)
UNION ALL
SELECT server, node, name, unit, ticks + shift, ticks, value, extra
FROM recorder_series s JOIN recorder_sample v ON v.series = s.id
WHERE events = 0 AND shift <> 0 AND (ends IS NULL OR ticks <= ends);

CREATE VIEW recorded_values AS
SELECT server, node, name, unit,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((ticks) - 116444736000000000) / 1e7, 'unixepoch') AS time,
  value,
  CASE WHEN (code & 31) <> 31 THEN plain END AS text,
  status,
  CASE WHEN (code & 31) = 31 THEN plain END AS gap,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((filed + source) - 116444736000000000) / 1e7, 'unixepoch') AS source_time,
  CASE WHEN (code & 31) <> 31 THEN
    strftime('%Y-%m-%dT%H:%M:%fZ', ((ticks + (code >> 5) * 10000) - 116444736000000000) / 1e7, 'unixepoch') END AS receive_time,
  ticks
FROM (
  SELECT server, node, name, unit, ticks, filed, value,
    CASE typeof(extra) WHEN 'text' THEN json_extract(extra, '$[0]') ELSE extra END AS code,
    CASE typeof(extra) WHEN 'text' THEN json_extract(extra, '$[1]') ELSE 0 END AS source,
    CASE typeof(extra) WHEN 'text' THEN json_extract(extra, '$[2]') ELSE 0 END AS status,
    CASE typeof(extra) WHEN 'text' THEN json_extract(extra, '$[3]') END AS plain
  FROM recorder_placed) v;

CREATE VIEW recorded_events AS
SELECT s.server, s.node,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((ticks + shift) - 116444736000000000) / 1e7, 'unixepoch') AS time,
  source, severity, message,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((nullif(source_ticks, 0)) - 116444736000000000) / 1e7, 'unixepoch') AS source_time,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((received + shift) - 116444736000000000) / 1e7, 'unixepoch') AS receive_time,
  ticks + shift AS ticks
FROM recorder_series s JOIN recorder_event e ON e.series = s.id;

CREATE VIEW recorded_gaps AS
SELECT s.server, s.node, s.name,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((ticks + shift) - 116444736000000000) / 1e7, 'unixepoch') AS start_time,
  strftime('%Y-%m-%dT%H:%M:%fZ', ((
    SELECT min(o.shift + (
      SELECT min(ticks) FROM recorder_sample v
      WHERE v.series = o.id AND v.ticks > g.ticks + s.shift - o.shift AND (o.ends IS NULL OR v.ticks <= o.ends)))
    FROM recorder_series o WHERE o.variable = s.variable) - 116444736000000000) / 1e7, 'unixepoch') AS end_time,
  cause
FROM recorder_series s JOIN recorder_gap g ON g.series = s.id
WHERE s.ends IS NULL OR g.ticks <= s.ends;
