package dev.candor.faults;

/** A fault that is planted on purpose, around the real code, to show that it would be caught. */
enum Defect {
  NONE,
  /** The server lets a group's replies and orders out, and commits it afterwards. */
  REPLY_BEFORE_COMMIT,
  /** The statement that fences a commit matches whatever the epoch is. */
  NO_EPOCH_CHECK,
  /** An agent sends each result once, and never again. */
  FORGOTTEN_RESULT
}
