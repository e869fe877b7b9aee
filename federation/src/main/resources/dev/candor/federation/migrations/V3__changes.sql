-- Who changed what.
CREATE TABLE changes (
  sequence  BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  content   TEXT NOT NULL -- JSON
);
