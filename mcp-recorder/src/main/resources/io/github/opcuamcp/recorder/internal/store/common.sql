-- Version 2. docs/recorder.md describes it. Times are ticks: 100 ns since 1601, in UTC.
CREATE TABLE recorder_store (
  version INTEGER NOT NULL, keep_ms BIGINT, max_bytes BIGINT, deleted_before BIGINT, marks TEXT);
CREATE TABLE recorder_server (name TEXT PRIMARY KEY, origin TEXT NOT NULL);
CREATE TABLE recorder_process (
  server TEXT NOT NULL, id TEXT NOT NULL, seen BIGINT NOT NULL, state TEXT NOT NULL,
  beat BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (server, id));
CREATE TABLE recorder_feed (
  id TEXT PRIMARY KEY, server TEXT NOT NULL, heard BIGINT NOT NULL, stamped BIGINT NOT NULL,
  proven BIGINT NOT NULL DEFAULT 0);
CREATE TABLE recorder_recording (
  id TEXT PRIMARY KEY, server TEXT NOT NULL, owner TEXT NOT NULL,
  started BIGINT NOT NULL, ends BIGINT NOT NULL, asked TEXT NOT NULL);
CREATE TABLE recorder_gap (
  series BIGINT NOT NULL, ticks BIGINT NOT NULL, cause TEXT NOT NULL, PRIMARY KEY (series, ticks));
