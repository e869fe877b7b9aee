-- Times are milliseconds since 1970. Two types differ by database, so they are placeholders:
-- "key" is a 64-bit primary key, and "name" is text that sorts by its bytes.
-- Free text is kept as JSON in ASCII, since PostgreSQL has no place for a NUL or half a character.
-- An index on "x + 0" serves only the queries that say so, and cannot tempt the planner in others.

CREATE TABLE cluster (
  id          ${name} PRIMARY KEY,
  epoch       BIGINT NOT NULL,
  last_job    BIGINT NOT NULL,
  last_alive  BIGINT NOT NULL,
  counted_to  BIGINT NOT NULL DEFAULT 0, -- No later end gets an earlier attempts.counted_at.
  pruned_to   BIGINT NOT NULL DEFAULT 0, -- Of the time before, only totals are sure to be left.
  -- A longer node_timeout than the present one, on which a node may still be counting.
  promised_millis BIGINT NOT NULL DEFAULT 0
);

-- Who leads. Servers of different versions share this row, so its shape must never change. On
-- SQLite nobody ever holds it.
CREATE TABLE lease (
  holder      TEXT NOT NULL,
  address     TEXT NOT NULL,
  expires_at  BIGINT NOT NULL -- On the database's clock.
);
INSERT INTO lease VALUES ('', '', 0);

CREATE TABLE configs (
  version     ${key} PRIMARY KEY,
  applied_at  BIGINT NOT NULL,
  applied_by  TEXT NOT NULL,
  content     TEXT NOT NULL -- JSON
);

CREATE TABLE tokens (
  id          ${name} PRIMARY KEY,
  hash        TEXT NOT NULL,
  user_name   ${name} NOT NULL,
  role        TEXT NOT NULL,
  created_at  BIGINT NOT NULL
);
CREATE INDEX tokens_by_hash ON tokens (hash);

CREATE TABLE nodes (
  name        ${name} PRIMARY KEY,
  node        TEXT NOT NULL -- JSON
);

CREATE TABLE node_identities (
  name        ${name} PRIMARY KEY,
  hash        TEXT NOT NULL
);

CREATE TABLE node_changes (
  sequence    ${key} PRIMARY KEY,
  name        ${name} NOT NULL,
  changed_at  BIGINT NOT NULL,
  node        TEXT -- JSON; null when it was removed
);
CREATE INDEX node_changes_by_name ON node_changes (name, sequence);
CREATE INDEX node_changes_by_time ON node_changes (changed_at);

CREATE TABLE jobs (
  -- No "key": SQLite cannot seek to its own kind of key at the end of a row value.
  id            BIGINT NOT NULL PRIMARY KEY,
  user_name     ${name} NOT NULL,
  queue         ${name} NOT NULL,
  state         ${name} NOT NULL,
  submitted_at  BIGINT NOT NULL,
  ended_at      BIGINT,
  ending        TEXT,         -- JSON
  name          TEXT NOT NULL, -- JSON
  definition    TEXT NOT NULL  -- Lines of JSON, cut so that most of them recur in other jobs.
);
CREATE INDEX jobs_by_state ON jobs (state, id);
CREATE INDEX jobs_by_user ON jobs (user_name, queue, state, id);
CREATE INDEX jobs_by_queue ON jobs (queue, state, id);
CREATE INDEX jobs_by_end ON jobs (ended_at);

CREATE TABLE job_actions (
  sequence    ${key} PRIMARY KEY,
  job         BIGINT NOT NULL REFERENCES jobs (id),
  acted_at    BIGINT NOT NULL,
  kind        TEXT NOT NULL
);
CREATE INDEX job_actions_by_job ON job_actions (job, sequence);

CREATE TABLE submissions (
  user_name        ${name} NOT NULL,
  idempotency_key  ${name} NOT NULL,
  digest           TEXT NOT NULL,
  jobs             TEXT NOT NULL, -- JSON
  submitted_at     BIGINT NOT NULL,
  PRIMARY KEY (user_name, idempotency_key)
);
CREATE INDEX submissions_by_time ON submissions (submitted_at);

CREATE TABLE live_jobs (
  job           ${key} PRIMARY KEY REFERENCES jobs (id),
  clock         BIGINT NOT NULL,
  waited        TEXT NOT NULL, -- JSON
  waiting_since BIGINT NOT NULL,
  ready_since   BIGINT,
  progress      TEXT NOT NULL  -- JSON; the rest, which is the same for most jobs.
);

CREATE TABLE live_tasks (
  job         BIGINT NOT NULL REFERENCES jobs (id),
  task        INTEGER NOT NULL,
  progress    TEXT NOT NULL, -- JSON
  PRIMARY KEY (job, task)
);

CREATE TABLE wait_clocks (
  id          ${key} PRIMARY KEY,
  queue       ${name} NOT NULL,
  user_name   ${name} NOT NULL,
  reason      ${name} NOT NULL,
  jobs        INTEGER NOT NULL,
  totals      TEXT NOT NULL, -- JSON
  counted_to  BIGINT NOT NULL,
  since       BIGINT NOT NULL
);

CREATE TABLE past_use (
  queue       ${name} NOT NULL,
  user_name   ${name} NOT NULL,
  share       DOUBLE PRECISION NOT NULL,
  counted_to  BIGINT NOT NULL,
  PRIMARY KEY (queue, user_name)
);

-- The last of each hour, from which a replay takes the standings that it begins with.
CREATE TABLE hourly_use (
  queue       ${name} NOT NULL,
  user_name   ${name} NOT NULL,
  hour        BIGINT NOT NULL,
  share       DOUBLE PRECISION NOT NULL,
  counted_to  BIGINT NOT NULL,
  PRIMARY KEY (queue, user_name, hour)
);
CREATE INDEX hourly_use_by_time ON hourly_use ((counted_to + 0));

CREATE TABLE attempts (
  sequence    ${key} PRIMARY KEY, -- The order of starts.
  job         BIGINT NOT NULL REFERENCES jobs (id),
  task        INTEGER NOT NULL,
  number      INTEGER NOT NULL,
  epoch       BIGINT NOT NULL,
  user_name   ${name} NOT NULL,
  queue       ${name} NOT NULL, -- At its start; the job may move later.
  node        ${name} NOT NULL,
  resources   TEXT NOT NULL, -- JSON
  devices     TEXT NOT NULL, -- JSON
  started_at  BIGINT NOT NULL,
  workdir     TEXT, -- JSON
  stop        TEXT, -- JSON
  stopped_at  BIGINT,
  ended_at    BIGINT, -- On its node.
  freed_at    BIGINT, -- When the scheduler learned of that.
  termination ${name},
  outcome     TEXT, -- JSON
  -- From the outcome, to be added up. Null means not measured.
  cpu_seconds DOUBLE PRECISION,
  peak_memory BIGINT,
  -- Its end, or later if a later end was stored first: its place in the running totals.
  counted_at  BIGINT,
  span        BIGINT -- A power of 4 above counted_at - started_at.
);
CREATE UNIQUE INDEX attempts_by_id ON attempts (job, task, number, epoch);
CREATE INDEX attempts_by_job ON attempts ((job + 0), (sequence + 0));
CREATE INDEX attempts_live ON attempts (sequence) WHERE ended_at IS NULL;
CREATE INDEX attempts_by_end ON attempts (ended_at, sequence) WHERE ended_at IS NOT NULL;
CREATE INDEX attempts_by_span ON attempts (span, counted_at) WHERE span IS NOT NULL;

-- Whose running totals there are: of a user in a queue, of a gainer from preemption, or of a pair
-- of the two, by both names or with one user left out. What is left out is ''.
CREATE TABLE series (
  id          ${name} PRIMARY KEY, -- A digest, since four names could be too long for an index.
  queue       ${name} NOT NULL,
  user_name   ${name} NOT NULL,
  for_queue   ${name} NOT NULL,
  for_user    ${name} NOT NULL
);
CREATE INDEX series_by_user ON series (user_name);
CREATE INDEX series_by_queue ON series (queue);
CREATE INDEX series_by_gainer ON series (for_user);
CREATE INDEX series_by_gaining_queue ON series (for_queue, user_name);

-- The sums over all attempts counted before a mark. A series that did not change has no row there.
CREATE TABLE totals (
  series      ${name} NOT NULL REFERENCES series (id),
  mark        BIGINT NOT NULL,
  sums        TEXT NOT NULL, -- JSON, with exact decimals
  PRIMARY KEY (series, mark)
);
CREATE INDEX totals_by_mark ON totals ((mark + 0));

-- A job's ended attempts, counted as they end, so that telling of a million reads a few rows.
CREATE TABLE attempt_ends (
  job         BIGINT NOT NULL REFERENCES jobs (id),
  termination ${name} NOT NULL,
  node        ${name} NOT NULL,
  attempts    BIGINT NOT NULL,
  latest_at   BIGINT NOT NULL,
  message     TEXT NOT NULL, -- JSON; of the latest.
  PRIMARY KEY (job, termination, node)
);

-- The first forecast that was given for a job, and the start that followed it.
CREATE TABLE forecasts (
  job             ${key} PRIMARY KEY REFERENCES jobs (id),
  user_name       ${name} NOT NULL,
  queue           ${name} NOT NULL,
  estimated_start BIGINT NOT NULL,
  start_by_limits BIGINT,
  started_at      BIGINT
);
CREATE INDEX forecasts_by_start ON forecasts (started_at, job) WHERE started_at IS NOT NULL;
CREATE INDEX forecasts_by_user ON forecasts (user_name, queue, started_at, job);
CREATE INDEX forecasts_by_queue ON forecasts (queue, started_at, job);

-- A row for each change in how many jobs wait, with the time that they had waited by then. Two
-- look-ups thus give the exact total of any period. Each series begins with a row of zeros.
CREATE TABLE wait_counts (
  queue       ${name} NOT NULL,
  user_name   ${name} NOT NULL,
  reason      ${name} NOT NULL,
  changed_at  BIGINT NOT NULL,
  jobs        BIGINT NOT NULL,
  millis      BIGINT NOT NULL,
  PRIMARY KEY (queue, user_name, reason, changed_at)
);
CREATE INDEX wait_series ON wait_counts (queue, user_name, reason) WHERE changed_at = 0;
CREATE INDEX wait_counts_by_time ON wait_counts ((changed_at + 0));

CREATE TABLE receipts (
  attempt     ${key} PRIMARY KEY REFERENCES attempts (sequence),
  issued_at   BIGINT NOT NULL,
  of_user     ${name} NOT NULL,
  of_queue    ${name} NOT NULL,
  for_job     BIGINT NOT NULL,
  for_user    ${name} NOT NULL,
  for_queue   ${name} NOT NULL,
  rule        TEXT NOT NULL,
  ran_millis  BIGINT NOT NULL,
  lost        TEXT NOT NULL -- JSON, with exact decimals
);
CREATE INDEX receipts_by_time ON receipts (issued_at, attempt);
CREATE INDEX receipts_by_user ON receipts (of_user, issued_at, attempt);
CREATE INDEX receipts_by_queue ON receipts (of_queue, issued_at, attempt);
CREATE INDEX receipts_by_gainer ON receipts (for_user, issued_at, attempt);
CREATE INDEX receipts_by_gaining_queue ON receipts (for_queue, issued_at, attempt);
