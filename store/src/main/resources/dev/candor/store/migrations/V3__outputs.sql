-- 1 if its node said that it wrote nothing.
ALTER TABLE attempts ADD COLUMN silent INTEGER;

-- The end of each stream of an ended attempt. The row stays when its bytes are dropped, to say so.
CREATE TABLE outputs (
  attempt     BIGINT NOT NULL REFERENCES attempts (sequence),
  stream      ${name} NOT NULL,
  user_name   ${name} NOT NULL,
  written     BIGINT NOT NULL, -- By the task.
  start_at    BIGINT NOT NULL, -- The offset of the content in the stream.
  kept        BIGINT NOT NULL, -- The content's length.
  content     BYTEA,           -- Null once dropped.
  PRIMARY KEY (attempt, stream)
);
CREATE INDEX outputs_by_user ON outputs (user_name, attempt, stream) WHERE kept > 0;

-- The sum of outputs.kept.
CREATE TABLE output_totals (
  user_name   ${name} PRIMARY KEY,
  kept        BIGINT NOT NULL
);
