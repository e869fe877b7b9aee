-- What the cluster had and held. A row is added only after a change, and stands until the next.
CREATE TABLE loads (
  sampled_at  ${key} PRIMARY KEY,
  content     TEXT NOT NULL -- JSON
);
