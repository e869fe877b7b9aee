package dev.candor.model.job;

import dev.candor.model.text.Coded;

/** Why a job waits. It has exactly one reason: the first of these that holds. */
public enum WaitReason implements Coded {
  HELD,
  DEPENDENCY,
  RETRY_BACKOFF,
  /** Too few pods of its gang are there. */
  GANG_INCOMPLETE,
  /** Its pod has a scheduling gate. */
  GATED,
  /** Its pod has a hard constraint that Candor cannot judge. */
  UNSUPPORTED,
  /** A claim that its pod mounts is not bound to a volume. */
  VOLUMES,
  NO_MATCHING_NODE,
  PREEMPTION,
  DEFRAGMENTATION,
  JOB_LIMIT,
  QUEUE_LIMIT,
  USER_LIMIT,
  NODES_UNAVAILABLE,
  /** Where other pods are rules out the nodes that would do. */
  CONSTRAINTS,
  RESERVED,
  FRAGMENTATION,
  RESOURCES,
  /** Never a present reason: it takes the time during which no server ran. */
  SCHEDULER_DOWN
}
