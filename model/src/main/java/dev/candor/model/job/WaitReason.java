package dev.candor.model.job;

import dev.candor.model.text.Coded;

/** Why a job waits. It has exactly one reason: the first of these that holds. */
public enum WaitReason implements Coded {
  HELD,
  DEPENDENCY,
  RETRY_BACKOFF,
  NO_MATCHING_NODE,
  PREEMPTION,
  DEFRAGMENTATION,
  JOB_LIMIT,
  QUEUE_LIMIT,
  USER_LIMIT,
  NODES_UNAVAILABLE,
  RESERVED,
  FRAGMENTATION,
  RESOURCES,
  /** Never a present reason: it takes the time during which no server ran. */
  SCHEDULER_DOWN
}
