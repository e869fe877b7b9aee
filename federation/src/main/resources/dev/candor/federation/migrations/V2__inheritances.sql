-- What goes along with live jobs, for a repeat or a move. Equal ones share a row.
CREATE TABLE inheritances (
  digest  TEXT COLLATE "C" PRIMARY KEY,
  content TEXT NOT NULL -- JSON
);

ALTER TABLE homes ADD COLUMN inheritance TEXT COLLATE "C" REFERENCES inheritances (digest);
CREATE INDEX homes_by_inheritance ON homes (inheritance) WHERE inheritance IS NOT NULL;
