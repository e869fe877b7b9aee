-- Times are milliseconds since 1970. Two types differ by database, so they are placeholders:
-- "key" is a 64-bit primary key, and "path" is text that sorts by its bytes.

CREATE TABLE cluster (
  id          TEXT PRIMARY KEY,
  epoch       BIGINT NOT NULL,
  last_job    BIGINT NOT NULL,
  last_alive  BIGINT NOT NULL
);

CREATE TABLE configs (
  version     ${key} PRIMARY KEY,
  applied_at  BIGINT NOT NULL,
  applied_by  TEXT NOT NULL,
  content     TEXT NOT NULL
);

CREATE TABLE tokens (
  id          TEXT PRIMARY KEY,
  hash        TEXT NOT NULL,
  user_name   TEXT NOT NULL,
  role        TEXT NOT NULL,
  created_at  BIGINT NOT NULL
);

CREATE TABLE nodes (
  name        TEXT PRIMARY KEY,
  node        TEXT NOT NULL -- JSON
);

CREATE TABLE node_identities (
  name        TEXT PRIMARY KEY,
  hash        TEXT NOT NULL
);

CREATE TABLE node_changes (
  sequence    ${key} PRIMARY KEY,
  name        TEXT NOT NULL,
  changed_at  BIGINT NOT NULL,
  node        TEXT NOT NULL -- JSON
);

CREATE TABLE jobs (
  id            ${key} PRIMARY KEY,
  user_name     TEXT NOT NULL,
  queue         ${path} NOT NULL,
  state         TEXT NOT NULL,
  submitted_at  BIGINT NOT NULL,
  ended_at      BIGINT,
  ending        TEXT,         -- JSON
  definition    TEXT NOT NULL -- JSON
);
CREATE INDEX jobs_by_state ON jobs (state, id);
CREATE INDEX jobs_by_user ON jobs (user_name, id);
CREATE INDEX jobs_by_queue ON jobs (queue, id);

CREATE TABLE submissions (
  user_name        TEXT NOT NULL,
  idempotency_key  TEXT NOT NULL,
  digest           TEXT NOT NULL,
  jobs             TEXT NOT NULL, -- JSON
  PRIMARY KEY (user_name, idempotency_key)
);

CREATE TABLE live_jobs (
  job         ${key} PRIMARY KEY REFERENCES jobs (id),
  progress    TEXT NOT NULL -- JSON
);

CREATE TABLE live_tasks (
  job         BIGINT NOT NULL REFERENCES jobs (id),
  task        INTEGER NOT NULL,
  progress    TEXT NOT NULL, -- JSON
  PRIMARY KEY (job, task)
);

CREATE TABLE wait_clocks (
  id          ${key} PRIMARY KEY,
  clock       TEXT NOT NULL -- JSON
);

CREATE TABLE past_use (
  queue       TEXT NOT NULL,
  user_name   TEXT NOT NULL,
  share       DOUBLE PRECISION NOT NULL,
  counted_to  BIGINT NOT NULL,
  PRIMARY KEY (queue, user_name)
);

CREATE TABLE attempts (
  sequence    ${key} PRIMARY KEY, -- The order of starts.
  job         BIGINT NOT NULL REFERENCES jobs (id),
  task        INTEGER NOT NULL,
  number      INTEGER NOT NULL,
  epoch       BIGINT NOT NULL,
  node        TEXT NOT NULL,
  resources   TEXT NOT NULL, -- JSON
  devices     TEXT NOT NULL, -- JSON
  started_at  BIGINT NOT NULL,
  workdir     TEXT,
  stop        TEXT, -- JSON
  ended_at    BIGINT,
  termination TEXT,
  outcome     TEXT  -- JSON
);
CREATE UNIQUE INDEX attempts_by_id ON attempts (job, task, number, epoch);
CREATE INDEX attempts_by_job ON attempts (job, sequence);
CREATE INDEX attempts_live ON attempts (sequence) WHERE ended_at IS NULL;

CREATE TABLE receipts (
  attempt     ${key} PRIMARY KEY REFERENCES attempts (sequence),
  issued_at   BIGINT NOT NULL,
  user_name   TEXT NOT NULL,
  queue       ${path} NOT NULL,
  for_job     BIGINT NOT NULL,
  for_user    TEXT NOT NULL,
  for_queue   ${path} NOT NULL,
  rule        TEXT NOT NULL,
  ran_millis  BIGINT NOT NULL,
  lost        TEXT NOT NULL -- JSON, with exact decimals
);
CREATE INDEX receipts_by_time ON receipts (issued_at, attempt);
