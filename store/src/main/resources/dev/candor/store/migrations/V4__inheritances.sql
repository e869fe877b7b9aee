-- What the live jobs have inherited. A variable is stored once, however many inheritances have it.
CREATE TABLE inherited_variables (
  id      BIGINT PRIMARY KEY,
  content TEXT NOT NULL -- JSON
);

CREATE TABLE inheritances (
  id      ${name} PRIMARY KEY,
  content TEXT NOT NULL -- JSON
);
