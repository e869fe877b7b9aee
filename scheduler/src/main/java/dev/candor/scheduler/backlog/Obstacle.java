package dev.candor.scheduler.backlog;

import dev.candor.model.job.Block;
import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.budget.Overdraft;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Account;
import org.jspecify.annotations.Nullable;

/** What keeps an ask from starting. The check that refuses it returns this, and so explains it. */
public sealed interface Obstacle {
  Ask ask();

  /** Its pod may go nowhere at present. */
  record Blocked(Ask ask, Block block) implements Obstacle {}

  /** It would not fit even if all known nodes were up and empty. */
  record NoMatchingNode(Ask ask) implements Obstacle {}

  /** The job runs as many tasks as its {@code max_parallel} or its ramp allows. */
  record Capped(Ask ask, Cap cap) implements Obstacle {}

  /** Its time limit does not fit in what is left of a budget. */
  record OverBudget(Ask ask, Overdraft overdraft) implements Obstacle {}

  /** It would pass this entry of the account's max, by asking for so much more. */
  record AtLimit(Ask ask, Account account, int entry, long asked) implements Obstacle {
    /** Whether it asks for more than the whole limit, so that no task's end can help. */
    public boolean isForGood() {
      return ask.total().get(account.max().slot(entry)) > account.max().value(entry);
    }
  }

  /** The account runs as many jobs as it may. */
  record AtJobCap(Ask ask, Account account) implements Obstacle {}

  /** It would fit only with nodes that are down or draining. */
  record NodesUnavailable(Ask ask) implements Obstacle {}

  /**
   * But for windows it would fit now, or else it cannot do without their nodes.
   *
   * @param elsewhere what keeps it from the other nodes, by which it may reserve and claim there
   */
  record Windowed(Ask ask, Obstacle elsewhere) implements Obstacle {}

  /**
   * Where other tasks are keeps it from the nodes that would do.
   *
   * @param lacksRoom whether some nodes are left to it, which are only full
   */
  record Constrained(Ask ask, boolean lacksRoom) implements Obstacle {}

  /**
   * It fits, but the room is kept for another job.
   *
   * @param moment when that is to start; null if it starts once its victims have stopped
   * @param firm whether time limits fix that moment
   * @param allowance the limit or budget that is kept, or null for room on nodes
   */
  record Reserved(
      Ask ask, ActiveJob holder, @Nullable Long moment, boolean firm, @Nullable Account allowance)
      implements Obstacle {}

  /** The free room would hold it if it were in one place. */
  record Fragmented(Ask ask) implements Obstacle {}

  /** Too little is free. */
  record NoRoom(Ask ask) implements Obstacle {}

  default WaitReason reason() {
    return switch (this) {
      case Blocked blocked -> blocked.block().reason();
      case Constrained _ -> WaitReason.CONSTRAINTS;
      case NoMatchingNode _ -> WaitReason.NO_MATCHING_NODE;
      case Capped capped -> capped.cap() == Cap.RAMP ? WaitReason.RAMPING : WaitReason.JOB_LIMIT;
      case OverBudget _ -> WaitReason.BUDGET;
      case AtLimit limit -> limitOf(limit.account());
      case AtJobCap cap -> limitOf(cap.account());
      case NodesUnavailable _ -> WaitReason.NODES_UNAVAILABLE;
      case Windowed _ -> WaitReason.WINDOW;
      case Reserved _ -> WaitReason.RESERVED;
      case Fragmented _ -> WaitReason.FRAGMENTATION;
      case NoRoom _ -> WaitReason.RESOURCES;
    };
  }

  /** The job that the room is kept for, if that is the obstacle. */
  default @Nullable Long forJob() {
    return this instanceof Reserved reserved ? reserved.holder().id() : null;
  }

  /** Whether it goes away when running tasks end, so that reserving or preempting may help. */
  default boolean yieldsToEnds() {
    return switch (this) {
      case AtLimit limit -> !limit.isForGood();
      case Reserved _, Fragmented _, NoRoom _ -> true;
      case Constrained constrained -> constrained.lacksRoom();
      case Windowed windowed -> windowed.elsewhere().yieldsToEnds();
      case Blocked _, NoMatchingNode _, Capped _, OverBudget _, AtJobCap _, NodesUnavailable _ ->
          false;
    };
  }

  private static WaitReason limitOf(Account account) {
    return account.user() == null ? WaitReason.QUEUE_LIMIT : WaitReason.USER_LIMIT;
  }
}
