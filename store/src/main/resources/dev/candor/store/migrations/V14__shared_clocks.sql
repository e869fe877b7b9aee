-- A reason that many wait clocks follow, so that a change of it is one row.
CREATE TABLE shared_clocks (
  id          ${key} PRIMARY KEY,
  reason      ${name} NOT NULL,
  content     TEXT NOT NULL -- JSON
);

-- Where these are set, the rest of the row is as of when its shared clock was so.
ALTER TABLE wait_clocks ADD COLUMN shared BIGINT;
ALTER TABLE wait_clocks ADD COLUMN shared_then TEXT; -- JSON
