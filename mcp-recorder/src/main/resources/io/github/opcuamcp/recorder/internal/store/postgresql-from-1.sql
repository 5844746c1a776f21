-- The hourly partitions stay under recorder_sample_1 until each has been moved.
ALTER TABLE recorder_series DROP CONSTRAINT recorder_series_server_node_events_key,
  ADD COLUMN variable BIGINT NOT NULL DEFAULT 0,
  ADD COLUMN path TEXT NOT NULL DEFAULT '',
  ADD COLUMN registered BIGINT NOT NULL DEFAULT 0,
  ADD COLUMN era BIGINT NOT NULL DEFAULT 0,
  ADD COLUMN shift BIGINT NOT NULL DEFAULT 0,
  ADD COLUMN ends BIGINT,
  ADD COLUMN bytes BIGINT NOT NULL DEFAULT 0,
  ADD COLUMN counted BIGINT NOT NULL DEFAULT 0,
  ADD COLUMN counted_arrival BIGINT NOT NULL DEFAULT 0;
CREATE INDEX recorder_series_node ON recorder_series (server, node);
CREATE INDEX recorder_series_variable ON recorder_series (variable);
ALTER TABLE recorder_store ADD COLUMN marks TEXT;
ALTER TABLE recorder_process ADD COLUMN beat BIGINT NOT NULL DEFAULT 0;
ALTER TABLE recorder_feed ADD COLUMN proven BIGINT NOT NULL DEFAULT 0;
UPDATE recorder_feed SET proven = heard;
UPDATE recorder_series SET variable = id;
ALTER TABLE recorder_sample RENAME TO recorder_sample_1;
ALTER INDEX recorder_sample_pkey RENAME TO recorder_sample_1_pkey;
CREATE TABLE recorder_sample (
  series BIGINT NOT NULL, ticks BIGINT NOT NULL, value DOUBLE PRECISION, extra TEXT NOT NULL,
  PRIMARY KEY (series, ticks));
-- Other database users keep their rights, and the table its owner.
DO $$
DECLARE given RECORD;
BEGIN
  FOR given IN SELECT (aclexplode(relacl)).* FROM pg_class WHERE oid = 'recorder_sample_1'::regclass LOOP
    EXECUTE format('GRANT %s ON recorder_sample TO %s', given.privilege_type,
      CASE given.grantee WHEN 0 THEN 'PUBLIC' ELSE given.grantee::regrole::text END);
  END LOOP;
  EXECUTE format('ALTER TABLE recorder_sample OWNER TO %s',
    (SELECT relowner::regrole FROM pg_class WHERE oid = 'recorder_sample_1'::regclass));
END $$;
