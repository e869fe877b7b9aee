package dev.candor.model.api;

import dev.candor.model.text.Coded;

/** What one node means for one waiting task: the first of these that holds. */
public enum NodeCause implements Coded {
  /** Its labels or its pool do not match. */
  NOT_MATCHING,
  TOO_SMALL,
  DOWN,
  DRAINING,
  /** The task would run into a window there. */
  WINDOW,
  /** Running tasks hold the room. */
  BUSY,
  /** It has the room, which is kept for another job. */
  RESERVED,
  /** It has the room, so the obstacle is elsewhere. */
  FREE
}
