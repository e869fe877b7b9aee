package dev.candor.server.intake;

/** What answering a request takes of the server. */
public enum Cost {
  /** A change, or a look at one thing. Its cost follows the size of its body. */
  BRIEF,
  /** Up to thousands of rows, from memory or the store. */
  LIST,
  /** A copy of the scheduler. */
  FORECAST,
  /** A walk through history. */
  REPORT,
  /** It streams what a task wrote, as fast as its client reads. */
  OUTPUT
}
