-- Whose fault each failure was, and what ran on each node.
ALTER TABLE attempts ADD COLUMN blame TEXT;
ALTER TABLE attempts ADD COLUMN verdict TEXT; -- JSON
CREATE INDEX attempts_by_blame ON attempts ((job + 1), blame, (sequence + 1)) WHERE blame IS NOT NULL;
CREATE INDEX attempts_by_node ON attempts (node, (sequence + 1));
CREATE INDEX failures_by_node ON attempts (node, (sequence + 2)) WHERE blame IS NOT NULL;
