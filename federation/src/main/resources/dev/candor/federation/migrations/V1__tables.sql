-- A row is never deleted, since its name is a part of job ids.
CREATE TABLE members (
  name       TEXT COLLATE "C" PRIMARY KEY,
  identity   TEXT NOT NULL UNIQUE, -- The id in the cluster's own store.
  address    TEXT NOT NULL,
  credential TEXT,                 -- What routers show to the cluster. It is gone once that leaves.
  standing   TEXT NOT NULL DEFAULT 'active',
  joined_at  TIMESTAMPTZ NOT NULL DEFAULT now(),
  heard_at   TIMESTAMPTZ NOT NULL DEFAULT now(),
  load       TEXT NOT NULL         -- JSON
);

CREATE TABLE policies (
  queue  TEXT COLLATE "C" PRIMARY KEY, -- Empty for all queues that have none of their own.
  policy TEXT NOT NULL                 -- JSON
);

CREATE TABLE tokens (
  id         TEXT PRIMARY KEY,
  hash       TEXT NOT NULL UNIQUE,
  user_name  TEXT NOT NULL,
  role       TEXT NOT NULL,
  created_at BIGINT NOT NULL
);

-- One row for each submit, written before its cluster hears of it.
CREATE TABLE homes (
  ticket          TEXT COLLATE "C" PRIMARY KEY, -- The idempotency key towards the cluster.
  user_name       TEXT COLLATE "C" NOT NULL,
  idempotency_key TEXT COLLATE "C" NOT NULL,
  digest          TEXT NOT NULL,
  admin           BOOLEAN NOT NULL,
  folder          TEXT,
  cluster         TEXT COLLATE "C" NOT NULL REFERENCES members (name),
  routing         TEXT NOT NULL,                -- JSON
  file            TEXT,                         -- Kept until all of its jobs have ended.
  needs           TEXT NOT NULL,                -- JSON: the earlier jobs that they depend on.
  replaces        TEXT NOT NULL,                -- JSON: for a move, the ids of the jobs moved.
  jobs            TEXT,                         -- JSON: their numbers, once the cluster has them.
  forwards        INTEGER NOT NULL DEFAULT 1,   -- Those that are not known to have done nothing.
  sent_at         TIMESTAMPTZ DEFAULT now(),    -- Set while the cluster is to look for its arrival.
  created_at      TIMESTAMPTZ NOT NULL DEFAULT now(),
  UNIQUE (user_name, idempotency_key)
);
CREATE INDEX homes_sent ON homes (cluster, sent_at) WHERE sent_at IS NOT NULL;
CREATE INDEX homes_by_age ON homes (cluster, created_at);

CREATE TABLE jobs (
  cluster  TEXT COLLATE "C" NOT NULL,
  number   BIGINT NOT NULL,
  ticket   TEXT COLLATE "C" NOT NULL REFERENCES homes (ticket) ON DELETE CASCADE,
  ended_as TEXT, -- As its cluster has reported.
  moved_to TEXT, -- A job's id.
  PRIMARY KEY (cluster, number)
);
CREATE INDEX jobs_by_ticket ON jobs (ticket);
CREATE INDEX jobs_live ON jobs (cluster, number) WHERE ended_as IS NULL;
CREATE INDEX jobs_moved ON jobs (cluster, number) WHERE ended_as IS NULL AND moved_to IS NOT NULL;
