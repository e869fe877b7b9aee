-- On PostgreSQL, one row with the id of the transaction that wrote it. If the database says that
-- another did, the tables were loaded from a dump.
CREATE TABLE provenance (
  written_by  TEXT NOT NULL
);
-- From this version on, jobs.definition may be in its second form.
