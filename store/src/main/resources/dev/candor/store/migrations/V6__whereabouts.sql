-- Where the last server listened, if no other could use the store.
ALTER TABLE cluster ADD COLUMN whereabouts TEXT;
