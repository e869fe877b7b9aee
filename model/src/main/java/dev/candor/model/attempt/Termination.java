package dev.candor.model.attempt;

import dev.candor.model.text.Coded;

/** The one cause of an attempt's end. The first cause wins. */
public enum Termination implements Coded {
  SUCCEEDED,
  FAILED,
  SIGNALED,
  OUT_OF_MEMORY,
  TIMED_OUT,
  CANCELLED,
  PREEMPTED,
  DEFRAGMENTED,
  DRAINED,
  NODE_LOST,
  LAUNCH_FAILED,
  GANG_MEMBER_FAILED,
  REMOVED,
  REQUEUED,
  GPU_IDLE,
  OUT_OF_DISK;

  /** Whether the end spends one, unless the node is to blame. */
  public boolean spendsRetry() {
    return switch (this) {
      case FAILED, SIGNALED, OUT_OF_MEMORY, TIMED_OUT, LAUNCH_FAILED, GPU_IDLE, OUT_OF_DISK -> true;
      case SUCCEEDED,
          CANCELLED,
          PREEMPTED,
          DEFRAGMENTED,
          DRAINED,
          NODE_LOST,
          GANG_MEMBER_FAILED,
          REMOVED,
          REQUEUED ->
          false;
    };
  }

  /** Whether the job or the node went wrong, and nobody ordered the end. */
  public boolean isFailure() {
    return spendsRetry() || this == NODE_LOST;
  }

  /** Whether the attempt made room for another job, and so has a receipt. */
  public boolean isDisplacement() {
    return this == PREEMPTED || this == DEFRAGMENTED;
  }
}
