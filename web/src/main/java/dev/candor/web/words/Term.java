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
public record Term(String code, Tone tone, String words) {
  public static final Term RUNNING = of(JobState.RUNNING);

  private static Term term(Coded code, Tone tone, String words) {
    return new Term(code.code(), tone, words);
  }

  public static Term of(WaitReason reason) {
    return switch (reason) {
      case HELD -> term(reason, Tone.QUIET, "Somebody has put it on hold");
      case DEPENDENCY -> term(reason, Tone.QUIET, "Another job must succeed first");
      case RETRY_BACKOFF -> term(reason, Tone.QUIET, "It pauses before a retry");
      case GANG_INCOMPLETE -> term(reason, Tone.QUIET, "Some pods of its gang have yet to come");
      case GATED -> term(reason, Tone.QUIET, "Its pod has a scheduling gate");
      case UNSUPPORTED ->
          term(reason, Tone.BAD, "Its pod has a constraint that Candor cannot judge");
      case VOLUMES -> term(reason, Tone.QUIET, "A volume of its pod is not bound");
      case NO_MATCHING_NODE -> term(reason, Tone.BAD, "No node could ever run it");
      case PREEMPTION -> term(reason, Tone.MOVED, "Other tasks are stopping to make room");
      case DEFRAGMENTATION -> term(reason, Tone.MOVED, "Other tasks are moving to make room");
      case JOB_LIMIT -> term(reason, Tone.QUIET, "It runs as many tasks at once as it may");
      case QUEUE_LIMIT -> term(reason, Tone.WAIT, "Its queue is at its limit");
      case USER_LIMIT -> term(reason, Tone.WAIT, "Its user is at a limit");
      case NODES_UNAVAILABLE -> term(reason, Tone.BAD, "Its nodes are down or draining");
      case CONSTRAINTS -> term(reason, Tone.WAIT, "Other pods rule out the nodes that would do");
      case RESERVED -> term(reason, Tone.KEPT, "The room is kept for another job");
      case FRAGMENTATION -> term(reason, Tone.SCATTERED, "The free room is not in one place");
      case RESOURCES -> term(reason, Tone.WAIT, "There is not enough free room");
      case SCHEDULER_DOWN -> term(reason, Tone.BAD, "No server was running");
    };
  }

  /** With null, for an attempt that has not ended. */
  public static Term of(@Nullable Termination end) {
    return switch (end) {
      case null -> RUNNING;
      case SUCCEEDED -> term(end, Tone.GOOD, "It exited with 0");
      case FAILED -> term(end, Tone.BAD, "It exited with an error");
      case SIGNALED -> term(end, Tone.BAD, "A signal from elsewhere killed it");
      case OUT_OF_MEMORY -> term(end, Tone.BAD, "The kernel killed it for memory");
      case TIMED_OUT -> term(end, Tone.BAD, "It reached its time limit");
      case LAUNCH_FAILED -> term(end, Tone.BAD, "Its program could not be started");
      case CANCELLED -> term(end, Tone.QUIET, "Its job was cancelled");
      case PREEMPTED -> term(end, Tone.MOVED, "It was stopped for another job");
      case DEFRAGMENTED -> term(end, Tone.MOVED, "It was moved for another job");
      case DRAINED -> term(end, Tone.MOVED, "Its node was drained");
      case NODE_LOST -> term(end, Tone.MOVED, "Its node went down");
      case GANG_MEMBER_FAILED -> term(end, Tone.QUIET, "Another member of its gang ended");
      case REMOVED -> term(end, Tone.QUIET, "Somebody deleted its pod");
    };
  }

  public static Term of(JobState state) {
    return switch (state) {
      case WAITING -> term(state, Tone.WAIT, "No task of it runs at present");
      case RUNNING -> term(state, Tone.BUSY, "It runs at present");
      case SUCCEEDED -> term(state, Tone.GOOD, "Every task succeeded");
      case FAILED -> term(state, Tone.BAD, "A task failed for good");
      case CANCELLED -> term(state, Tone.QUIET, "It was cancelled");
    };
  }

  public static Term of(NodeState state) {
    return switch (state) {
      case UP -> term(state, Tone.GOOD, "It takes new tasks");
      case DRAINING -> term(state, Tone.WAIT, "It takes no new tasks");
      case DOWN -> term(state, Tone.BAD, "It is out of service");
    };
  }

  public static Term of(NodeCause cause) {
    return switch (cause) {
      case NOT_MATCHING -> term(cause, Tone.QUIET, "Their labels or pool do not match");
      case TOO_SMALL -> term(cause, Tone.QUIET, "Too small even when empty");
      case DOWN -> term(cause, Tone.BAD, "Out of service");
      case DRAINING -> term(cause, Tone.WAIT, "They take no new tasks");
      case BUSY -> term(cause, Tone.BUSY, "Running tasks hold the room");
      case RESERVED -> term(cause, Tone.KEPT, "Their room is kept for another job");
      case FREE -> term(cause, Tone.GOOD, "They have the room");
    };
  }

  public static Term of(ClusterState state) {
    return switch (state) {
      case ACTIVE -> term(state, Tone.GOOD, "It gets jobs");
      case DRAINING -> term(state, Tone.WAIT, "It gets no new jobs");
      case LOST -> term(state, Tone.BAD, "Its heartbeats have stopped");
      case LEFT -> term(state, Tone.QUIET, "Routers no longer call it");
    };
  }

  public static Term of(PreemptionRule rule) {
    return term(
        rule,
        Tone.MOVED,
        switch (rule) {
          case GUARANTEE -> "A queue took back what it is guaranteed";
          case PRIORITY -> "A job of higher priority needed the room";
          case FAIR_SHARE -> "The loser held more than a fair share";
          case DEFRAGMENTATION -> "It could start again on another node";
        });
  }

  public static Term of(WhyView.Outlook outlook) {
    return switch (outlook) {
      case WAITING_HELPS -> term(outlook, Tone.GOOD, "Waiting will help");
      case NEEDS_RELEASE -> term(outlook, Tone.WAIT, "A hold must be released first");
      case NEEDS_OPERATOR -> term(outlook, Tone.BAD, "An operator must act");
      case NEVER -> term(outlook, Tone.BAD, "It can never start with these nodes and limits");
    };
  }
}
