-- A reason that many wait clocks follow, so that a change of it is one row.
CREATE TABLE shared_clocks (
  id          ${key} PRIMARY KEY,
  reason      ${name} NOT NULL,
  content     TEXT NOT NULL -- JSON
);

-- Where these are set, the rest of the row is as of when its shared clock was so.
ALTER TABLE wait_clocks ADD COLUMN shared BIGINT;
ALTER TABLE wait_clocks ADD COLUMN shared_then TEXT; -- JSON

-- Changes to many series of wait_counts at one moment, which add to those in that table.
CREATE TABLE wait_surges (
  sequence    ${key} PRIMARY KEY,
  changed_at  BIGINT NOT NULL,
  content     TEXT NOT NULL -- JSON
);
CREATE INDEX wait_surges_by_time ON wait_surges (changed_at);

-- What all the surges before a moment come to.
CREATE TABLE wait_surge_sums (
  mark        ${key} PRIMARY KEY,
  content     TEXT NOT NULL -- JSON
);
