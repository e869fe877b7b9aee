-- Stored times are the cluster's own. This ties them to the clocks outside.
ALTER TABLE cluster ADD COLUMN clock TEXT; -- JSON
