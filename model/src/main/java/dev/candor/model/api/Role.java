package dev.candor.model.api;

import dev.candor.model.text.Coded;

/** What a token may do. An admin may do all that any other role may. */
public enum Role implements Coded {
  ADMIN,
  USER,
  AGENT,
  VIEWER
}
