CREATE TABLE recorder_event (
    series bigint NOT NULL,
    ticks bigint NOT NULL,
    id bigint NOT NULL,
    source_ticks bigint NOT NULL,
    received bigint NOT NULL,
    source text NOT NULL,
    message text NOT NULL,
    severity integer NOT NULL,
    fields text NOT NULL,
    arrival bigint NOT NULL
);
CREATE TABLE recorder_series (
    id bigint NOT NULL,
    server text NOT NULL,
    node text NOT NULL,
    events integer NOT NULL,
    temporary integer NOT NULL,
    feed text NOT NULL,
    name text NOT NULL,
    unit text NOT NULL,
    facts text NOT NULL
);
CREATE VIEW recorded_events AS
 SELECT s.server,
    s.node,
    to_timestamp(((((e.ticks - '116444736000000000'::bigint))::numeric / '10000000'::numeric))::double precision) AS "time",
    e.source,
    e.severity,
    e.message,
    to_timestamp(((((NULLIF(e.source_ticks, 0) - '116444736000000000'::bigint))::numeric / '10000000'::numeric))::double precision) AS source_time,
    to_timestamp(((((e.received - '116444736000000000'::bigint))::numeric / '10000000'::numeric))::double precision) AS receive_time,
    e.ticks
   FROM (recorder_series s
     JOIN recorder_event e ON ((e.series = s.id)));
CREATE TABLE recorder_gap (
    series bigint NOT NULL,
    ticks bigint NOT NULL,
    cause text NOT NULL
);
CREATE TABLE recorder_sample (
    series bigint NOT NULL,
    ticks bigint NOT NULL,
    value double precision,
    extra text NOT NULL
)
PARTITION BY RANGE (ticks);
CREATE VIEW recorded_gaps AS
 SELECT s.server,
    s.node,
    s.name,
    to_timestamp(((((g.ticks - '116444736000000000'::bigint))::numeric / '10000000'::numeric))::double precision) AS start_time,
    to_timestamp(((((( SELECT min(v.ticks) AS min
           FROM recorder_sample v
          WHERE ((v.series = g.series) AND (v.ticks > g.ticks))) - '116444736000000000'::bigint))::numeric / '10000000'::numeric))::double precision) AS end_time,
    g.cause
   FROM (recorder_series s
     JOIN recorder_gap g ON ((g.series = s.id)));
CREATE VIEW recorded_values AS
 SELECT s.server,
    s.node,
    s.name,
    s.unit,
    to_timestamp(((((v.ticks - '116444736000000000'::bigint))::numeric / '10000000'::numeric))::double precision) AS "time",
    v.value,
        CASE
            WHEN ((v.code & (31)::bigint) <> 31) THEN v.plain
            ELSE NULL::text
        END AS text,
    v.status,
        CASE
            WHEN ((v.code & (31)::bigint) = 31) THEN v.plain
            ELSE NULL::text
        END AS gap,
    to_timestamp((((((v.ticks + v.source) - '116444736000000000'::bigint))::numeric / '10000000'::numeric))::double precision) AS source_time,
        CASE
            WHEN ((v.code & (31)::bigint) <> 31) THEN to_timestamp((((((v.ticks + ((v.code >> 5) * 10000)) - '116444736000000000'::bigint))::numeric / '10000000'::numeric))::double precision)
            ELSE NULL::timestamp with time zone
        END AS receive_time,
    v.ticks
   FROM (recorder_series s
     JOIN ( SELECT recorder_sample.series,
            recorder_sample.ticks,
            recorder_sample.value,
                CASE
                    WHEN (recorder_sample.extra ~~ '[%'::text) THEN (((replace(recorder_sample.extra, '\u0000'::text, '\u2400'::text))::json ->> 0))::bigint
                    ELSE (recorder_sample.extra)::bigint
                END AS code,
                CASE
                    WHEN (recorder_sample.extra ~~ '[%'::text) THEN (((replace(recorder_sample.extra, '\u0000'::text, '\u2400'::text))::json ->> 1))::bigint
                    ELSE (0)::bigint
                END AS source,
                CASE
                    WHEN (recorder_sample.extra ~~ '[%'::text) THEN (((replace(recorder_sample.extra, '\u0000'::text, '\u2400'::text))::json ->> 2))::bigint
                    ELSE (0)::bigint
                END AS status,
                CASE
                    WHEN (recorder_sample.extra ~~ '[%'::text) THEN ((replace(recorder_sample.extra, '\u0000'::text, '\u2400'::text))::json ->> 3)
                    ELSE NULL::text
                END AS plain
           FROM recorder_sample) v ON ((v.series = s.id)))
  WHERE (s.events = 0);
ALTER TABLE recorder_event ALTER COLUMN arrival ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME recorder_event_arrival_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE recorder_feed (
    id text NOT NULL,
    server text NOT NULL,
    heard bigint NOT NULL,
    stamped bigint NOT NULL
);
CREATE TABLE recorder_process (
    server text NOT NULL,
    id text NOT NULL,
    seen bigint NOT NULL,
    state text NOT NULL
);
CREATE TABLE recorder_recording (
    id text NOT NULL,
    server text NOT NULL,
    owner text NOT NULL,
    started bigint NOT NULL,
    ends bigint NOT NULL,
    asked text NOT NULL
);
CREATE TABLE recorder_sample_3720366 (
    series bigint NOT NULL,
    ticks bigint NOT NULL,
    value double precision,
    extra text NOT NULL
);
ALTER TABLE recorder_series ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME recorder_series_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE recorder_server (
    name text NOT NULL,
    origin text NOT NULL
);
CREATE TABLE recorder_store (
    version integer NOT NULL,
    keep_ms bigint,
    max_bytes bigint,
    deleted_before bigint
);
ALTER TABLE ONLY recorder_sample ATTACH PARTITION recorder_sample_3720366 FOR VALUES FROM ('133933176000000000') TO ('133933212000000000');
INSERT INTO recorder_event OVERRIDING SYSTEM VALUE VALUES (1, 133933176073866131, 8761580061095632543, 133933176073866131, 133933176073940000, 'Compressor', 'Air low', 700, '["DwEAAAAB","AA==",{"node":"nsu=urn:fake;s=Line.Air"},"DAoAAABDb21wcmVzc29y","DZPLhZeD09sB","FQMCAAAAZW4HAAAAQWlyIGxvdw==","BbwC","AA==","AA==","AA==","AA==","AA==","AA==","AA==","AA==","AA=="]', 1);
INSERT INTO recorder_gap VALUES (1, 133933176084720000, 'connection_lost');
INSERT INTO recorder_gap VALUES (2, 133933176083720000, 'connection_lost');
INSERT INTO recorder_gap VALUES (3, 133933176083720000, 'connection_lost');
INSERT INTO recorder_gap VALUES (4, 133933176083720000, 'connection_lost');
INSERT INTO recorder_gap VALUES (5, 133933176085661635, 'connection_lost');
INSERT INTO recorder_gap VALUES (6, 133933176083720000, 'connection_lost');
INSERT INTO recorder_gap VALUES (7, 133933176083567699, 'connection_lost');
INSERT INTO recorder_gap VALUES (1, 133933176109083691, 'recorder_stopped');
INSERT INTO recorder_gap VALUES (2, 133933176108083691, 'recorder_stopped');
INSERT INTO recorder_gap VALUES (3, 133933176108083691, 'recorder_stopped');
INSERT INTO recorder_gap VALUES (4, 133933176108083691, 'recorder_stopped');
INSERT INTO recorder_gap VALUES (5, 133933176108083691, 'recorder_stopped');
INSERT INTO recorder_gap VALUES (6, 133933176108083691, 'recorder_stopped');
INSERT INTO recorder_gap VALUES (7, 133933176108180438, 'recorder_stopped');
INSERT INTO recorder_recording VALUES ('rec-6413b9c3c517', 'plc', 'local', 133933176061260000, 133933176661260000, '{"nodes":["nsu=urn:fake;s=Level"],"samplingMs":100}');
INSERT INTO recorder_sample_3720366 VALUES (1, 133933176054960000, NULL, '0');
INSERT INTO recorder_sample_3720366 VALUES (2, 133933176054960000, NULL, '[22,null,0,{"X":7,"Y":9},"FgMBAAYAAABQb2ludCMBBQAAAAcAAAAJ"]');
INSERT INTO recorder_sample_3720366 VALUES (3, 133933176054960000, 1.8446744073709552e+19, '[9,null,0,"18446744073709551615","Cf//////////"]');
INSERT INTO recorder_sample_3720366 VALUES (4, 133933176054960000, NULL, '[12,null,0,"Öl 7"]');
INSERT INTO recorder_sample_3720366 VALUES (5, 133933176054960000, 6.099999904632568, '[10,null,0]');
INSERT INTO recorder_sample_3720366 VALUES (6, 133933176054960000, 1, '[3,null,0]');
INSERT INTO recorder_sample_3720366 VALUES (7, 133933176064990000, 1, '[6,null,0]');
INSERT INTO recorder_sample_3720366 VALUES (5, 133933176070857650, 4.199999809265137, '170');
INSERT INTO recorder_sample_3720366 VALUES (5, 133933176073864487, 4.300000190734863, '[202,0,1083375616]');
INSERT INTO recorder_sample_3720366 VALUES (6, 133933176073865523, 0, '195');
INSERT INTO recorder_sample_3720366 VALUES (1, 133933176084720000, NULL, '[31,null,2157641728,"connection_lost"]');
INSERT INTO recorder_sample_3720366 VALUES (2, 133933176083720000, NULL, '[31,null,2157641728,"connection_lost"]');
INSERT INTO recorder_sample_3720366 VALUES (3, 133933176083720000, NULL, '[31,null,2157641728,"connection_lost"]');
INSERT INTO recorder_sample_3720366 VALUES (4, 133933176083720000, NULL, '[31,null,2157641728,"connection_lost"]');
INSERT INTO recorder_sample_3720366 VALUES (5, 133933176085661634, 6, '170');
INSERT INTO recorder_sample_3720366 VALUES (5, 133933176085661635, NULL, '[31,null,2157641728,"connection_lost"]');
INSERT INTO recorder_sample_3720366 VALUES (6, 133933176083720000, NULL, '[31,null,2157641728,"connection_lost"]');
INSERT INTO recorder_sample_3720366 VALUES (7, 133933176083567699, NULL, '[31,null,2157641728,"connection_lost"]');
INSERT INTO recorder_sample_3720366 VALUES (1, 133933176096750000, NULL, '0');
INSERT INTO recorder_sample_3720366 VALUES (2, 133933176096750000, NULL, '[22,null,0,{"X":7,"Y":9},"FgMBAAYAAABQb2ludCMBBQAAAAcAAAAJ"]');
INSERT INTO recorder_sample_3720366 VALUES (3, 133933176096750000, 1.8446744073709552e+19, '[9,null,0,"18446744073709551615","Cf//////////"]');
INSERT INTO recorder_sample_3720366 VALUES (4, 133933176096750000, NULL, '[12,null,0,"Öl 7"]');
INSERT INTO recorder_sample_3720366 VALUES (5, 133933176096561950, 6, '[586,-10900316,0]');
INSERT INTO recorder_sample_3720366 VALUES (6, 133933176096561950, 0, '[579,-22696427,0]');
INSERT INTO recorder_sample_3720366 VALUES (7, 133933176096300000, 1, '[6,null,0]');
INSERT INTO recorder_sample_3720366 VALUES (1, 133933176109083691, NULL, '[31,null,2157641728,"recorder_stopped"]');
INSERT INTO recorder_sample_3720366 VALUES (2, 133933176108083691, NULL, '[31,null,2157641728,"recorder_stopped"]');
INSERT INTO recorder_sample_3720366 VALUES (3, 133933176108083691, NULL, '[31,null,2157641728,"recorder_stopped"]');
INSERT INTO recorder_sample_3720366 VALUES (4, 133933176108083691, NULL, '[31,null,2157641728,"recorder_stopped"]');
INSERT INTO recorder_sample_3720366 VALUES (5, 133933176108083691, NULL, '[31,null,2157641728,"recorder_stopped"]');
INSERT INTO recorder_sample_3720366 VALUES (6, 133933176108083691, NULL, '[31,null,2157641728,"recorder_stopped"]');
INSERT INTO recorder_sample_3720366 VALUES (7, 133933176108180438, NULL, '[31,null,2157641728,"recorder_stopped"]');
INSERT INTO recorder_series OVERRIDING SYSTEM VALUE VALUES (7, 'plc', 'nsu=urn:fake;s=Level', 0, 1, 'da052819-f8ad-444e-8852-29fb5f8bf253', 'Level', 'mm (cm before 2025-06-02T06:00:09Z)', '{"name":"Level","unit":"mm","type":"i=6","valueRank":-1,"kind":"NUMBER","labels":{},"above":[],"deadband":0.0,"granted":{"samplingIntervalMs":100.0,"queueSize":100,"publishingIntervalMs":100.0,"polled":false},"earlier":[{"until":"2025-06-02T06:00:09Z","unit":"cm","labels":{}}]}');
INSERT INTO recorder_series OVERRIDING SYSTEM VALUE VALUES (1, 'plc', 'i=2253', 1, 0, '8d901133-330e-4afc-ba37-9c220be2c330', 'Server', '', '{"name":"Server","type":"i=24","valueRank":-1,"kind":"OTHER","labels":{},"above":[],"deadband":0.0,"granted":{"samplingIntervalMs":0.0,"queueSize":1000,"publishingIntervalMs":100.0,"polled":false}}');
INSERT INTO recorder_series OVERRIDING SYSTEM VALUE VALUES (2, 'plc', 'nsu=urn:fake;s=Line.Point', 0, 0, '8d901133-330e-4afc-ba37-9c220be2c330', 'Point', '', '{"name":"Point","type":"nsu=urn:fake;s=Point","valueRank":-1,"kind":"OTHER","labels":{},"above":["nsu=urn:fake;s=Line"],"deadband":0.0,"granted":{"samplingIntervalMs":100.0,"queueSize":100,"publishingIntervalMs":100.0,"polled":false}}');
INSERT INTO recorder_series OVERRIDING SYSTEM VALUE VALUES (3, 'plc', 'nsu=urn:fake;s=Line.Big', 0, 0, '8d901133-330e-4afc-ba37-9c220be2c330', 'Big', '', '{"name":"Big","type":"i=9","valueRank":-1,"kind":"NUMBER","labels":{},"above":["nsu=urn:fake;s=Line"],"deadband":0.0,"granted":{"samplingIntervalMs":100.0,"queueSize":100,"publishingIntervalMs":100.0,"polled":false}}');
INSERT INTO recorder_series OVERRIDING SYSTEM VALUE VALUES (4, 'plc', 'nsu=urn:fake;s=Line.Lot', 0, 0, '8d901133-330e-4afc-ba37-9c220be2c330', 'Lot', '', '{"name":"Lot","type":"i=12","valueRank":-1,"kind":"TEXT","labels":{},"above":["nsu=urn:fake;s=Line"],"deadband":0.0,"granted":{"samplingIntervalMs":100.0,"queueSize":100,"publishingIntervalMs":100.0,"polled":false}}');
INSERT INTO recorder_series OVERRIDING SYSTEM VALUE VALUES (5, 'plc', 'nsu=urn:fake;s=Line.Air', 0, 0, '8d901133-330e-4afc-ba37-9c220be2c330', 'Air', 'bar', '{"name":"Air","unit":"bar","type":"i=10","valueRank":-1,"kind":"NUMBER","labels":{},"above":["nsu=urn:fake;s=Line"],"deadband":0.0,"granted":{"samplingIntervalMs":100.0,"queueSize":100,"publishingIntervalMs":100.0,"polled":false}}');
INSERT INTO recorder_series OVERRIDING SYSTEM VALUE VALUES (6, 'plc', 'nsu=urn:fake;s=Line.Mode', 0, 0, '8d901133-330e-4afc-ba37-9c220be2c330', 'Mode', '', '{"name":"Mode","type":"i=3","valueRank":-1,"kind":"ENUMERATION","labels":{"0":"Off","1":"Auto"},"above":["nsu=urn:fake;s=Line"],"deadband":0.0,"granted":{"samplingIntervalMs":100.0,"queueSize":100,"publishingIntervalMs":100.0,"polled":false}}');
INSERT INTO recorder_server VALUES ('plc', '{"applicationUri":"urn:fake","url":"opc.tcp://fake.invalid:4840","namespaces":["http://opcfoundation.org/UA/","urn:fake"],"pins":{"ns=1;s=Line":"nsu=urn:fake;s=Line"},"clockShiftSeconds":0}');
INSERT INTO recorder_store VALUES (1, 3153600000000, 10000000000, 102397176000000000);
SELECT pg_catalog.setval('recorder_event_arrival_seq', 1, true);
SELECT pg_catalog.setval('recorder_series_id_seq', 14, true);
ALTER TABLE ONLY recorder_event
    ADD CONSTRAINT recorder_event_pkey PRIMARY KEY (arrival);
ALTER TABLE ONLY recorder_event
    ADD CONSTRAINT recorder_event_series_id_key UNIQUE (series, id);
ALTER TABLE ONLY recorder_feed
    ADD CONSTRAINT recorder_feed_pkey PRIMARY KEY (id);
ALTER TABLE ONLY recorder_gap
    ADD CONSTRAINT recorder_gap_pkey PRIMARY KEY (series, ticks);
ALTER TABLE ONLY recorder_process
    ADD CONSTRAINT recorder_process_pkey PRIMARY KEY (server, id);
ALTER TABLE ONLY recorder_recording
    ADD CONSTRAINT recorder_recording_pkey PRIMARY KEY (id);
ALTER TABLE ONLY recorder_sample
    ADD CONSTRAINT recorder_sample_pkey PRIMARY KEY (series, ticks);
ALTER TABLE ONLY recorder_sample_3720366
    ADD CONSTRAINT recorder_sample_3720366_pkey PRIMARY KEY (series, ticks);
ALTER TABLE ONLY recorder_series
    ADD CONSTRAINT recorder_series_pkey PRIMARY KEY (id);
ALTER TABLE ONLY recorder_series
    ADD CONSTRAINT recorder_series_server_node_events_key UNIQUE (server, node, events);
ALTER TABLE ONLY recorder_server
    ADD CONSTRAINT recorder_server_pkey PRIMARY KEY (name);
CREATE INDEX recorder_event_time ON recorder_event USING btree (series, ticks, arrival);
ALTER INDEX recorder_sample_pkey ATTACH PARTITION recorder_sample_3720366_pkey;
