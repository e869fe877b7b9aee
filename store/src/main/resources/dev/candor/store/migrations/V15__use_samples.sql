-- What each attempt had used at moments of its run. Every server that saw it run has a row.
CREATE TABLE use_samples (
  job         BIGINT NOT NULL,
  task        INTEGER NOT NULL,
  number      INTEGER NOT NULL,
  epoch       BIGINT NOT NULL,
  first_age   BIGINT NOT NULL, -- of the attempt, when that server first heard of its use
  content     TEXT NOT NULL, -- JSON
  PRIMARY KEY (job, task, number, epoch, first_age)
);

-- The expressions keep the planner from other indexes.
CREATE INDEX jobs_by_failure ON jobs ((ended_at + 0), id) WHERE state || '' = 'failed';
