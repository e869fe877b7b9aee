ALTER TABLE tokens ADD COLUMN expires_at BIGINT;
ALTER TABLE tokens ADD COLUMN parent TEXT REFERENCES tokens ON DELETE CASCADE; -- the token that it ends with
ALTER TABLE tokens ADD COLUMN origin TEXT; -- JSON; null for one that an admin made
CREATE INDEX tokens_by_parent ON tokens (parent) WHERE parent IS NOT NULL;
