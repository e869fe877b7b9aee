package dev.candor.model.job;

import dev.candor.model.text.Coded;

/** What a task does when its node is cut off from the server. */
public enum OnDisconnect implements Coded {
  /** Its node freezes it before the server may replace it, and thaws it if the server has not. */
  PAUSE,
  /** It runs on, so for a while there may be two copies. */
  KEEP,
  /** Its node kills it before the server may replace it. */
  STOP
}
