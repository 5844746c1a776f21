-- SQLite cannot drop a constraint, so the small table is made anew. No sample is touched.
DROP VIEW IF EXISTS recorded_values;
DROP VIEW IF EXISTS recorded_events;
DROP VIEW IF EXISTS recorded_gaps;
CREATE TABLE recorder_series_1 AS SELECT * FROM recorder_series;
DROP TABLE recorder_series;
CREATE TABLE recorder_series (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  server TEXT NOT NULL, node TEXT NOT NULL, events INTEGER NOT NULL, temporary INTEGER NOT NULL,
  feed TEXT NOT NULL, name TEXT NOT NULL, unit TEXT NOT NULL, facts TEXT NOT NULL,
  variable BIGINT NOT NULL DEFAULT 0, path TEXT NOT NULL DEFAULT '',
  registered BIGINT NOT NULL DEFAULT 0, era BIGINT NOT NULL DEFAULT 0,
  shift BIGINT NOT NULL DEFAULT 0, ends BIGINT,
  bytes BIGINT NOT NULL DEFAULT 0, counted BIGINT NOT NULL DEFAULT 0,
  counted_arrival BIGINT NOT NULL DEFAULT 0);
CREATE INDEX recorder_series_node ON recorder_series (server, node);
CREATE INDEX recorder_series_variable ON recorder_series (variable);
INSERT INTO recorder_series (id, server, node, events, temporary, feed, name, unit, facts)
  SELECT id, server, node, events, temporary, feed, name, unit, facts FROM recorder_series_1;
DROP TABLE recorder_series_1;
ALTER TABLE recorder_store ADD COLUMN marks TEXT;
ALTER TABLE recorder_process ADD COLUMN beat BIGINT NOT NULL DEFAULT 0;
ALTER TABLE recorder_feed ADD COLUMN proven BIGINT NOT NULL DEFAULT 0;
UPDATE recorder_feed SET proven = heard;
UPDATE recorder_series SET variable = id;
