-- The groups that machines and identity providers have said each user is in.
CREATE TABLE attestations (
  user_name   TEXT NOT NULL,
  source      TEXT NOT NULL,
  content     TEXT NOT NULL, -- JSON
  PRIMARY KEY (user_name, source)
);

-- What has been spent of each budget in its latest period, and each hour's last word on that.
CREATE TABLE spending (
  queue       TEXT NOT NULL,
  user_name   TEXT NOT NULL, -- empty for the queue as a whole
  per         TEXT NOT NULL,
  content     TEXT NOT NULL, -- JSON
  PRIMARY KEY (queue, user_name, per)
);
CREATE TABLE hourly_spending (
  queue       TEXT NOT NULL,
  user_name   TEXT NOT NULL,
  per         TEXT NOT NULL,
  hour        BIGINT NOT NULL,
  saved_at    BIGINT NOT NULL,
  content     TEXT NOT NULL, -- JSON
  PRIMARY KEY (queue, user_name, per, hour)
);
CREATE INDEX hourly_spending_by_time ON hourly_spending (saved_at);

ALTER TABLE tokens ADD COLUMN expires_at BIGINT;
ALTER TABLE tokens ADD COLUMN parent TEXT; -- the token that it ends with
ALTER TABLE tokens ADD COLUMN origin TEXT; -- JSON; null for one that an admin made
CREATE INDEX tokens_by_parent ON tokens (parent) WHERE parent IS NOT NULL;

-- A row stays once its notice is sent, so that a job gives each kind only once.
CREATE TABLE notices (
  job         BIGINT NOT NULL,
  kind        TEXT NOT NULL,
  destination TEXT NOT NULL,
  queued_at   BIGINT NOT NULL,
  content     TEXT, -- JSON; null once it is sent or given up
  PRIMARY KEY (job, kind, destination)
);
CREATE INDEX unsent_notices ON notices (destination, queued_at, job) WHERE content IS NOT NULL;
