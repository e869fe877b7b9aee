-- Nodes that are, were or will be set aside.
CREATE TABLE node_windows (
  id          ${key} PRIMARY KEY,
  ends_at     BIGINT NOT NULL, -- or when it was removed
  content     TEXT NOT NULL -- JSON
);
CREATE INDEX node_windows_by_end ON node_windows (ends_at);
