package dev.candor.model.people;

import dev.candor.model.text.Coded;

/** How a caller came by their credential. */
public enum Means implements Coded {
  /** An admin made it. */
  TOKEN,
  /** They made it themselves. */
  OWN_TOKEN,
  /** A machine vouched for their account. */
  MACHINE,
  /** They signed in at an identity provider. */
  PROVIDER,
  /** It is that of a running task. */
  TASK
}
