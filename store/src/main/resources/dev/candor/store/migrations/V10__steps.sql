-- Which tasks of a live job will never succeed, as ranges of their positions.
CREATE TABLE live_unsuccessful (
  job         BIGINT NOT NULL REFERENCES jobs (id),
  block       INTEGER NOT NULL,
  positions   TEXT NOT NULL, -- JSON
  PRIMARY KEY (job, block)
);

-- The tasks of a cancel, and the terms that an adjustment replaced.
ALTER TABLE job_actions ADD COLUMN tasks TEXT;
ALTER TABLE job_actions ADD COLUMN terms TEXT; -- JSON

CREATE TABLE steps (
  sequence    ${key} PRIMARY KEY,
  id          ${name} NOT NULL UNIQUE,
  job         BIGINT NOT NULL REFERENCES jobs (id),
  content     TEXT NOT NULL -- JSON
);
CREATE INDEX steps_by_job ON steps (job, sequence);
