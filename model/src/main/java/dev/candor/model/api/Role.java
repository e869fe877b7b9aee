package dev.candor.model.api;

import dev.candor.model.text.Coded;

/** What a token may do. An admin may do all that a user, an agent or a viewer may. */
public enum Role implements Coded {
  ADMIN,
  USER,
  AGENT,
  VIEWER,

  /** A machine that says which of its accounts is calling. It may do nothing else. */
  VOUCHER
}
