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
CREATE TABLE recorder_sample (
  series BIGINT NOT NULL, ticks BIGINT NOT NULL, value DOUBLE PRECISION, extra NOT NULL,
  PRIMARY KEY (series, ticks)) WITHOUT ROWID;
CREATE TABLE recorder_event (
  series BIGINT NOT NULL, ticks BIGINT NOT NULL, id BIGINT NOT NULL, source_ticks BIGINT NOT NULL,
  received BIGINT NOT NULL, source TEXT NOT NULL, message TEXT NOT NULL, severity INTEGER NOT NULL,
  fields TEXT NOT NULL, arrival INTEGER PRIMARY KEY AUTOINCREMENT,
  UNIQUE (series, id));
CREATE INDEX recorder_event_time ON recorder_event (series, ticks, arrival);
