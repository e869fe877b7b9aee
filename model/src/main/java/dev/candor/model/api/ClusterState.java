package dev.candor.model.api;

import dev.candor.model.text.Coded;

/** How a cluster stands in its federation. */
public enum ClusterState implements Coded {
  ACTIVE,
  /** It gets no new jobs. */
  DRAINING,
  /** Its heartbeats have stopped. */
  LOST,
  /** Routers may no longer call it. */
  LEFT
}
