-- A dump of a SQLite store of format 1, after EveryRow.write. Never edit it.
CREATE TABLE "flyway_schema_history" ("installed_rank" INT NOT NULL PRIMARY KEY, "version" VARCHAR(50), "description" VARCHAR(200) NOT NULL, "type" VARCHAR(20) NOT NULL, "script" VARCHAR(1000) NOT NULL, "checksum" INT, "installed_by" VARCHAR(100) NOT NULL, "installed_on" TEXT NOT NULL DEFAULT (strftime('%Y-%m-%d %H:%M:%f','now')), "execution_time" INT NOT NULL, "success" BOOLEAN NOT NULL);
INSERT INTO flyway_schema_history VALUES (1, '1', 'tables', 'SQL', 'V1__tables.sql', 1941025720, '', '2026-12-25 17:30:26.560', 63, 1);
CREATE INDEX "flyway_schema_history_s_idx" ON "flyway_schema_history" ("success");
CREATE TABLE cluster (id TEXT PRIMARY KEY, epoch BIGINT NOT NULL, last_job BIGINT NOT NULL, last_alive BIGINT NOT NULL, counted_to BIGINT NOT NULL DEFAULT 0, pruned_to BIGINT NOT NULL DEFAULT 0, promised_millis BIGINT NOT NULL DEFAULT 0);
INSERT INTO cluster VALUES ('822eebd1054dd92f', 1000, 3, 86403000, 86402000, 86400000, 7000);
CREATE TABLE lease (holder TEXT NOT NULL, address TEXT NOT NULL, expires_at BIGINT NOT NULL);
INSERT INTO lease VALUES ('', '', 0);
CREATE TABLE configs (version INTEGER PRIMARY KEY, applied_at BIGINT NOT NULL, applied_by TEXT NOT NULL, content TEXT NOT NULL);
INSERT INTO configs VALUES (0, 1000, 'candor', '"queues:\n  default: {}\n"');
INSERT INTO configs VALUES (1, 86400000, 'root', '"retention: 1d\nqueues: {lab: {}}"');
CREATE TABLE tokens (id TEXT PRIMARY KEY, hash TEXT NOT NULL, user_name TEXT NOT NULL, role TEXT NOT NULL, created_at BIGINT NOT NULL);
INSERT INTO tokens VALUES ('t', 'hash', 'ann', 'user', 6);
CREATE INDEX tokens_by_hash ON tokens (hash);
CREATE TABLE nodes (name TEXT PRIMARY KEY, node TEXT NOT NULL);
INSERT INTO nodes VALUES ('n1', '{"spec":{"name":"n1","resources":{"cpu":0.1,"licence":1,"memory":3221225472},"labels":{"arch":"amd64"},"address":"10.0.0.1","abilities":{"container_runtime":"simulated","not_enforced":[]}},"connected":true,"drained":true,"drain_deadline":null,"fault":null,"changed_at":50,"message":"joined"}');
CREATE TABLE node_identities (name TEXT PRIMARY KEY, hash TEXT NOT NULL);
INSERT INTO node_identities VALUES ('n1', 'abc');
CREATE TABLE node_changes (sequence INTEGER PRIMARY KEY, name TEXT NOT NULL, changed_at BIGINT NOT NULL, node TEXT);
INSERT INTO node_changes VALUES (1, 'n1', 50, '{"spec":{"name":"n1","resources":{"cpu":0.1,"licence":1,"memory":3221225472},"labels":{"arch":"amd64"},"address":"10.0.0.1","abilities":{"container_runtime":"simulated","not_enforced":[]}},"connected":true,"drained":true,"drain_deadline":null,"fault":null,"changed_at":50,"message":"joined"}');
INSERT INTO node_changes VALUES (2, 'n2', 86400001, NULL);
CREATE INDEX node_changes_by_name ON node_changes (name, sequence);
CREATE INDEX node_changes_by_time ON node_changes (changed_at);
CREATE TABLE jobs (id BIGINT NOT NULL PRIMARY KEY, user_name TEXT NOT NULL, queue TEXT NOT NULL, state TEXT NOT NULL, submitted_at BIGINT NOT NULL, ended_at BIGINT, ending TEXT, name TEXT NOT NULL, definition TEXT NOT NULL);
INSERT INTO jobs VALUES (2, 'ann', 'lab.vision', 'failed', 100, 86402000, '{"tasks":{"waiting":0,"running":0,"succeeded":2,"failed":1,"cancelled":0},"waited":{"queue_limit":1500},"terminations":{"node_lost":2},"started_at":86401000,"message":"exit 1"}', '"it''s; DROP TABLE jobs ? :x"', '{"user":"ann","admin":false,"folder":"/home"}
[7]
{"queue":null,"gang":false,"service":false,"priority":0,"max_parallel":null,"retry_delay":"PT10S","grace":"PT30S","labels":{},"on_disconnect":"keep"}
[]
1
{"name":"","count":3,"node_selector":{},"workdir":null,"time_limit":"PT1M30S","retries":0,"image":null}
["echo","h\u00E9llo"]
{"cpu":1}
{"env":{"A":"b"}}
{"queue":null,"gang":false,"service":false,"priority":0,"max_parallel":null,"retry_delay":"PT10S","grace":"PT30S","labels":{},"on_disconnect":"keep"}
[]
1
{"name":"","count":3,"node_selector":{},"workdir":null,"time_limit":"PT1M30S","retries":0,"image":null}
["echo","h\u00E9llo"]
{"cpu":1}
{"env":{"A":"b"}}');
INSERT INTO jobs VALUES (3, 'ann', 'lab', 'running', 100, NULL, NULL, '"it''s; DROP TABLE jobs ? :x"', '{"user":"ann","admin":false,"folder":"/home"}
[7]
{"queue":null,"gang":false,"service":false,"priority":0,"max_parallel":null,"retry_delay":"PT10S","grace":"PT30S","labels":{},"on_disconnect":"keep"}
[]
1
{"name":"","count":3,"node_selector":{},"workdir":null,"time_limit":"PT1M30S","retries":0,"image":null}
["echo","h\u00E9llo"]
{"cpu":1}
{"env":{"A":"b"}}
{"queue":null,"gang":false,"service":false,"priority":0,"max_parallel":null,"retry_delay":"PT10S","grace":"PT30S","labels":{},"on_disconnect":"keep"}
[]
1
{"name":"","count":3,"node_selector":{},"workdir":null,"time_limit":"PT1M30S","retries":0,"image":null}
["echo","h\u00E9llo"]
{"cpu":1}
{"env":{"A":"b"}}');
CREATE INDEX jobs_by_state ON jobs (state, id);
CREATE INDEX jobs_by_user ON jobs (user_name, queue, state, id);
CREATE INDEX jobs_by_queue ON jobs (queue, state, id);
CREATE INDEX jobs_by_end ON jobs (ended_at);
CREATE TABLE job_actions (sequence INTEGER PRIMARY KEY, job BIGINT NOT NULL REFERENCES jobs (id), acted_at BIGINT NOT NULL, kind TEXT NOT NULL);
INSERT INTO job_actions VALUES (1, 3, 86400009, 'hold');
CREATE INDEX job_actions_by_job ON job_actions (job, sequence);
CREATE TABLE submissions (user_name TEXT NOT NULL, idempotency_key TEXT NOT NULL, digest TEXT NOT NULL, jobs TEXT NOT NULL, submitted_at BIGINT NOT NULL, PRIMARY KEY (user_name, idempotency_key));
INSERT INTO submissions VALUES ('ann', 'key', 'digest', '[2,3]', 100);
CREATE INDEX submissions_by_time ON submissions (submitted_at);
CREATE TABLE live_jobs (job INTEGER PRIMARY KEY REFERENCES jobs (id), clock BIGINT NOT NULL, waited TEXT NOT NULL, waiting_since BIGINT NOT NULL, ready_since BIGINT, progress TEXT NOT NULL);
INSERT INTO live_jobs VALUES (3, 4, '{"queue_limit":1500}', 120, 130, '{"state":"running","held_by":"ops","cancellation":null,"failure":"exit 1","next_tasks":[2],"succeeded":1,"failed":0,"terminations":{"node_lost":2},"started_at":110}');
CREATE TABLE live_tasks (job BIGINT NOT NULL REFERENCES jobs (id), task INTEGER NOT NULL, progress TEXT NOT NULL, PRIMARY KEY (job, task));
INSERT INTO live_tasks VALUES (3, 1, '{"job":3,"task":1,"attempts":2,"failures":1,"losses":1,"displacements":1,"ready_at":500}');
CREATE TABLE wait_clocks (id INTEGER PRIMARY KEY, queue TEXT NOT NULL, user_name TEXT NOT NULL, reason TEXT NOT NULL, jobs INTEGER NOT NULL, totals TEXT NOT NULL, counted_to BIGINT NOT NULL, since BIGINT NOT NULL);
INSERT INTO wait_clocks VALUES (4, 'lab', 'ann', 'resources', 1, '{"queue_limit":1500}', 300, 250);
CREATE TABLE past_use (queue TEXT NOT NULL, user_name TEXT NOT NULL, share DOUBLE PRECISION NOT NULL, counted_to BIGINT NOT NULL, PRIMARY KEY (queue, user_name));
INSERT INTO past_use VALUES ('lab', 'ann', 0.125, 86400000);
CREATE TABLE hourly_use (queue TEXT NOT NULL, user_name TEXT NOT NULL, hour BIGINT NOT NULL, share DOUBLE PRECISION NOT NULL, counted_to BIGINT NOT NULL, PRIMARY KEY (queue, user_name, hour));
INSERT INTO hourly_use VALUES ('lab', 'ann', 24, 0.125, 86400000);
CREATE INDEX hourly_use_by_time ON hourly_use ((counted_to + 0));
CREATE TABLE attempts (sequence INTEGER PRIMARY KEY, job BIGINT NOT NULL REFERENCES jobs (id), task INTEGER NOT NULL, number INTEGER NOT NULL, epoch BIGINT NOT NULL, user_name TEXT NOT NULL, queue TEXT NOT NULL, node TEXT NOT NULL, resources TEXT NOT NULL, devices TEXT NOT NULL, started_at BIGINT NOT NULL, workdir TEXT, stop TEXT, stopped_at BIGINT, ended_at BIGINT, freed_at BIGINT, termination TEXT, outcome TEXT, cpu_seconds DOUBLE PRECISION, peak_memory BIGINT, counted_at BIGINT, span BIGINT);
INSERT INTO attempts VALUES (1, 2, 0, 1, 1000, 'ann', 'lab.vision', 'n1', '{"cpu":0.1,"licence":1,"memory":3221225472}', '[0,2]', 86401000, '"/home"', NULL, NULL, 86402000, 86402001, 'preempted', '{"termination":"preempted","exit_code":143,"signal":15,"message":"stopped","usage":{"cpu_seconds":0.5,"peak_memory_bytes":4096,"memory_bytes":512,"throttled_seconds":0.25},"stderr_tail":"bye"}', 0.5, 4096, 86402000, 1024);
INSERT INTO attempts VALUES (2, 3, 0, 1, 1000, 'ann', 'lab', 'n1', '{"cpu":0.1,"licence":1,"memory":3221225472}', '[0,2]', 86400000, NULL, '{"termination":"preempted","message":"for 2","beneficiary":{"job":2,"user":"cy","queue":"lab.speech","rule":"guarantee"}}', 86400300, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CREATE UNIQUE INDEX attempts_by_id ON attempts (job, task, number, epoch);
CREATE INDEX attempts_by_job ON attempts ((job + 0), (sequence + 0));
CREATE INDEX attempts_live ON attempts (sequence) WHERE ended_at IS NULL;
CREATE INDEX attempts_by_end ON attempts (ended_at, sequence) WHERE ended_at IS NOT NULL;
CREATE INDEX attempts_by_span ON attempts (span, counted_at) WHERE span IS NOT NULL;
CREATE TABLE series (id TEXT PRIMARY KEY, queue TEXT NOT NULL, user_name TEXT NOT NULL, for_queue TEXT NOT NULL, for_user TEXT NOT NULL);
INSERT INTO series VALUES ('01aecc64-ebec-3e86-a452-9884ebc372d9', 'ops', 'bo', 'lab.speech', '');
INSERT INTO series VALUES ('f90b2292-ef81-361c-ba17-d3e6abbe256f', '', '', 'lab.speech', 'cy');
INSERT INTO series VALUES ('54297552-6058-39d8-9f77-07d6ad77da90', 'ops', 'bo', 'lab.speech', 'cy');
INSERT INTO series VALUES ('760b7e50-a897-3b69-a91c-9f6c908866d6', 'ops', '', 'lab.speech', 'cy');
INSERT INTO series VALUES ('544fdf32-3085-337f-a623-833c60b885fa', 'ops', 'bo', '', '');
CREATE INDEX series_by_user ON series (user_name);
CREATE INDEX series_by_queue ON series (queue);
CREATE INDEX series_by_gainer ON series (for_user);
CREATE INDEX series_by_gaining_queue ON series (for_queue, user_name);
CREATE TABLE totals (series TEXT NOT NULL REFERENCES series (id), mark BIGINT NOT NULL, sums TEXT NOT NULL, PRIMARY KEY (series, mark));
INSERT INTO totals VALUES ('01aecc64-ebec-3e86-a452-9884ebc372d9', 86400000, '{"receipts":1,"taken licence":1,"lost licence":1,"taken cpu":100,"taken memory":3221225472,"lost cpu":0.1,"lost memory":3221225472}');
INSERT INTO totals VALUES ('f90b2292-ef81-361c-ba17-d3e6abbe256f', 86400000, '{"receipts":1,"taken licence":1,"lost licence":1,"taken cpu":100,"taken memory":3221225472,"lost cpu":0.1,"lost memory":3221225472}');
INSERT INTO totals VALUES ('54297552-6058-39d8-9f77-07d6ad77da90', 86400000, '{"receipts":1,"taken licence":1,"lost licence":1,"taken cpu":100,"taken memory":3221225472,"lost cpu":0.1,"lost memory":3221225472}');
INSERT INTO totals VALUES ('760b7e50-a897-3b69-a91c-9f6c908866d6', 86400000, '{"receipts":1,"taken licence":1,"lost licence":1,"taken cpu":100,"taken memory":3221225472,"lost cpu":0.1,"lost memory":3221225472}');
INSERT INTO totals VALUES ('544fdf32-3085-337f-a623-833c60b885fa', 86400000, '{"measured memory":3221225472,"taken licence":1,"lost licence":1,"measured cpu":0.1,"used cpu":0.500,"used memory":4096.000,"taken cpu":100,"started":1,"lost cpu":0.1,"receipts":1,"asked memory":3221225472,"ended":1,"asked cpu":0.1,"asked licence":1,"taken memory":3221225472,"lost memory":3221225472}');
CREATE INDEX totals_by_mark ON totals ((mark + 0));
CREATE TABLE attempt_ends (job BIGINT NOT NULL REFERENCES jobs (id), termination TEXT NOT NULL, node TEXT NOT NULL, attempts BIGINT NOT NULL, latest_at BIGINT NOT NULL, message TEXT NOT NULL, PRIMARY KEY (job, termination, node));
INSERT INTO attempt_ends VALUES (2, 'preempted', 'n1', 1, 86402000, '"stopped"');
CREATE TABLE forecasts (job INTEGER PRIMARY KEY REFERENCES jobs (id), user_name TEXT NOT NULL, queue TEXT NOT NULL, estimated_start BIGINT NOT NULL, start_by_limits BIGINT, started_at BIGINT);
INSERT INTO forecasts VALUES (2, 'ann', 'lab.vision', 86400000, 86400500, 86401000);
CREATE INDEX forecasts_by_start ON forecasts (started_at, job) WHERE started_at IS NOT NULL;
CREATE INDEX forecasts_by_user ON forecasts (user_name, queue, started_at, job);
CREATE INDEX forecasts_by_queue ON forecasts (queue, started_at, job);
CREATE TABLE wait_counts (queue TEXT NOT NULL, user_name TEXT NOT NULL, reason TEXT NOT NULL, changed_at BIGINT NOT NULL, jobs BIGINT NOT NULL, millis BIGINT NOT NULL, PRIMARY KEY (queue, user_name, reason, changed_at));
INSERT INTO wait_counts VALUES ('lab', 'ann', 'resources', 0, 0, 0);
INSERT INTO wait_counts VALUES ('lab', 'ann', 'resources', 86400300, 1, 0);
CREATE INDEX wait_series ON wait_counts (queue, user_name, reason) WHERE changed_at = 0;
CREATE INDEX wait_counts_by_time ON wait_counts ((changed_at + 0));
CREATE TABLE receipts (attempt INTEGER PRIMARY KEY REFERENCES attempts (sequence), issued_at BIGINT NOT NULL, of_user TEXT NOT NULL, of_queue TEXT NOT NULL, for_job BIGINT NOT NULL, for_user TEXT NOT NULL, for_queue TEXT NOT NULL, rule TEXT NOT NULL, ran_millis BIGINT NOT NULL, lost TEXT NOT NULL);
INSERT INTO receipts VALUES (1, 86402000, 'ann', 'lab.vision', 2, 'cy', 'lab.speech', 'guarantee', 1000, '{"cpu":0.1,"licence":1,"memory":3221225472}');
CREATE INDEX receipts_by_time ON receipts (issued_at, attempt);
CREATE INDEX receipts_by_user ON receipts (of_user, issued_at, attempt);
CREATE INDEX receipts_by_queue ON receipts (of_queue, issued_at, attempt);
CREATE INDEX receipts_by_gainer ON receipts (for_user, issued_at, attempt);
CREATE INDEX receipts_by_gaining_queue ON receipts (for_queue, issued_at, attempt);
