-- Who changed what.
CREATE TABLE changes (
  sequence    ${key} PRIMARY KEY,
  changed_at  BIGINT NOT NULL,
  content     TEXT NOT NULL -- JSON
);
CREATE INDEX changes_by_time ON changes (changed_at);
