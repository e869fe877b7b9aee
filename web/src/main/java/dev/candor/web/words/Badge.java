package dev.candor.web.words;

import dev.candor.model.api.ClusterState;
import dev.candor.model.api.NodeCause;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeState;
import dev.candor.model.text.Coded;
import org.jspecify.annotations.Nullable;

/** A code of the API, with its tone and its meaning in a few words. */
public record Badge(String code, Tone tone, String words) {
  public static final Badge RUNNING = of(JobState.RUNNING);

  private static Badge badge(Coded code, Tone tone, String words) {
    return new Badge(code.code(), tone, words);
  }

  public static Badge of(WaitReason reason) {
    return switch (reason) {
      case HELD -> badge(reason, Tone.QUIET, "Somebody has put it on hold");
      case DEPENDENCY -> badge(reason, Tone.QUIET, "It waits for another job");
      case NOT_YET -> badge(reason, Tone.QUIET, "It asked not to start before a set time");
      case RETRY_BACKOFF -> badge(reason, Tone.QUIET, "It pauses before a retry");
      case GANG_INCOMPLETE -> badge(reason, Tone.QUIET, "Some pods of its gang have yet to come");
      case GATED -> badge(reason, Tone.QUIET, "Its pod has a scheduling gate");
      case UNSUPPORTED ->
          badge(reason, Tone.BAD, "Its pod has a constraint that Candor cannot judge");
      case VOLUMES -> badge(reason, Tone.QUIET, "A volume of its pod is not bound");
      case DEVICES -> badge(reason, Tone.QUIET, "Its pod's claim for devices is not ready");
      case NO_MATCHING_NODE -> badge(reason, Tone.BAD, "No node could ever run it");
      case PREEMPTION -> badge(reason, Tone.MOVED, "Other tasks are stopping to make room");
      case DEFRAGMENTATION -> badge(reason, Tone.MOVED, "Other tasks are moving to make room");
      case JOB_LIMIT -> badge(reason, Tone.QUIET, "It runs as many tasks at once as it may");
      case RAMPING -> badge(reason, Tone.QUIET, "Its first tasks must prove that they work");
      case BUDGET ->
          badge(reason, Tone.WAIT, "Its time limit does not fit in what is left of a budget");
      case QUEUE_LIMIT -> badge(reason, Tone.WAIT, "Its queue is at its limit");
      case USER_LIMIT -> badge(reason, Tone.WAIT, "Its user is at a limit");
      case NODES_UNAVAILABLE -> badge(reason, Tone.BAD, "Its nodes are down or draining");
      case WINDOW -> badge(reason, Tone.KEPT, "Its nodes will be set aside before it could end");
      case CONSTRAINTS -> badge(reason, Tone.WAIT, "Other pods rule out the nodes that would do");
      case RESERVED -> badge(reason, Tone.KEPT, "The room is kept for another job");
      case FRAGMENTATION -> badge(reason, Tone.SCATTERED, "The free room is not in one place");
      case RESOURCES -> badge(reason, Tone.WAIT, "Not enough resources are free");
      case SCHEDULER_DOWN -> badge(reason, Tone.BAD, "No server was running");
    };
  }

  /** With null, for an attempt that has not ended. */
  public static Badge of(@Nullable Termination end) {
    return switch (end) {
      case null -> RUNNING;
      case SUCCEEDED -> badge(end, Tone.GOOD, "It exited with 0");
      case FAILED -> badge(end, Tone.BAD, "It exited with an error");
      case SIGNALED -> badge(end, Tone.BAD, "A signal from elsewhere killed it");
      case OUT_OF_MEMORY -> badge(end, Tone.BAD, "The kernel killed it for memory");
      case OUT_OF_DISK -> badge(end, Tone.BAD, "Its kubelet stopped it for the disk that it took");
      case TIMED_OUT -> badge(end, Tone.BAD, "It reached its time limit");
      case GPU_IDLE -> badge(end, Tone.BAD, "It left its GPUs idle for too long");
      case LAUNCH_FAILED -> badge(end, Tone.BAD, "Its program could not be started");
      case CANCELLED -> badge(end, Tone.QUIET, "Its job was cancelled");
      case PREEMPTED -> badge(end, Tone.MOVED, "It was stopped for another job");
      case DEFRAGMENTED -> badge(end, Tone.MOVED, "It was moved for another job");
      case DRAINED -> badge(end, Tone.MOVED, "Its node was drained, or set aside by a window");
      case NODE_LOST -> badge(end, Tone.MOVED, "Its node went down");
      case GANG_MEMBER_FAILED -> badge(end, Tone.QUIET, "Another member of its gang ended");
      case REQUEUED -> badge(end, Tone.QUIET, "It was stopped to run again, at no cost in retries");
      case REMOVED -> badge(end, Tone.QUIET, "Somebody deleted its pod");
    };
  }

  public static Badge of(JobState state) {
    return switch (state) {
      case WAITING -> badge(state, Tone.WAIT, "None of its tasks is running");
      case RUNNING -> badge(state, Tone.BUSY, "It is running");
      case SUCCEEDED -> badge(state, Tone.GOOD, "Every task succeeded");
      case FAILED -> badge(state, Tone.BAD, "A task failed for good");
      case CANCELLED -> badge(state, Tone.QUIET, "It was cancelled");
    };
  }

  public static Badge of(NodeState state) {
    return switch (state) {
      case UP -> badge(state, Tone.GOOD, "It takes new tasks");
      case DRAINING -> badge(state, Tone.WAIT, "It takes no new tasks");
      case DOWN -> badge(state, Tone.BAD, "It is out of service");
    };
  }

  public static Badge of(NodeCause cause) {
    return switch (cause) {
      case NOT_MATCHING -> badge(cause, Tone.QUIET, "Their labels or pool do not match");
      case TOO_SMALL -> badge(cause, Tone.QUIET, "Too small even when empty");
      case DOWN -> badge(cause, Tone.BAD, "Out of service");
      case DRAINING -> badge(cause, Tone.WAIT, "They take no new tasks");
      case WINDOW -> badge(cause, Tone.KEPT, "They will be set aside before it could end");
      case BUSY -> badge(cause, Tone.BUSY, "Running tasks hold the room");
      case RESERVED -> badge(cause, Tone.KEPT, "Their room is kept for another job");
      case FREE -> badge(cause, Tone.GOOD, "They have the room");
    };
  }

  public static Badge of(ClusterState state) {
    return switch (state) {
      case ACTIVE -> badge(state, Tone.GOOD, "It gets jobs");
      case DRAINING -> badge(state, Tone.WAIT, "It gets no new jobs");
      case LOST -> badge(state, Tone.BAD, "Its heartbeats have stopped");
      case LEFT -> badge(state, Tone.QUIET, "Routers no longer call it");
    };
  }

  public static Badge of(PreemptionRule rule) {
    return badge(
        rule,
        Tone.MOVED,
        switch (rule) {
          case GUARANTEE -> "A queue took back what it is guaranteed";
          case PRIORITY -> "A job of higher priority needed the room";
          case FAIR_SHARE -> "The loser held more than a fair share";
          case DEFRAGMENTATION -> "It could start again on another node";
          case SCAVENGER -> "It ran in a scavenger queue, and another job wanted the room";
        });
  }

  public static Badge of(WhyView.Outlook outlook) {
    return switch (outlook) {
      case WAITING_HELPS -> badge(outlook, Tone.GOOD, "Waiting will help");
      case NEEDS_RELEASE -> badge(outlook, Tone.WAIT, "A hold must be released first");
      case NEEDS_OPERATOR -> badge(outlook, Tone.BAD, "An operator must act");
      case NEVER -> badge(outlook, Tone.BAD, "It can never start with these nodes and limits");
    };
  }
}
