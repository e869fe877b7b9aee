package dev.candor.scheduler.reservation;

import dev.candor.model.resource.ResourceSeconds;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.budget.Cost;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Guarantees;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Room that is kept for a job over an interval, good for one pass. It has what will be left over
 * when that begins, which is all that tasks still running then may take.
 */
public final class Reservation {
  /** An account's use at the moment, the holder included. */
  static final class Allowance {
    final Tally use;
    private int spareJobs;

    Allowance(Tally use, int spareJobs) {
      this.use = use;
      this.spareJobs = spareJobs;
    }

    boolean hasSpareJob() {
      return spareJobs > 0;
    }

    void take(Tally total, boolean jobSlot) {
      use.add(total, 1);
      spareJobs -= jobSlot ? 1 : 0;
    }
  }

  private final ActiveJob holder;
  private final Interval interval;

  /** What the holder will take, by which its guarantee is judged. */
  private final Tally need;

  private final boolean firm;

  /** What the holder will need of its budgets. */
  final ResourceSeconds cost;

  final Map<KnownNode, List<Seat>> seats = new LinkedHashMap<>();
  final Map<KnownNode, Room> spareRooms = new LinkedHashMap<>();
  final Map<Account, Allowance> allowances = new LinkedHashMap<>();

  private Reservation(
      ActiveJob holder, Interval interval, Tally need, ResourceSeconds cost, boolean firm) {
    this.cost = cost;
    this.holder = holder;
    this.interval = interval;
    this.need = need;
    this.firm = firm;
  }

  static Reservation forJob(ActiveJob job, Ask ask, ReleaseTimeline timeline) {
    return new Reservation(
        job,
        Interval.lasting(timeline.moment(), job.span()),
        ask.total(),
        job.queueUser().budgeted().isEmpty()
            ? ResourceSeconds.NONE
            : Cost.of(ask, job.timeLimits()).bounded(),
        timeline.isFirm());
  }

  public ActiveJob holder() {
    return holder;
  }

  public Interval interval() {
    return interval;
  }

  /**
   * Whether the other job must keep to the spare. One that ends in time need not, nor one that its
   * guarantee puts ahead of the holder.
   */
  boolean binds(ActiveJob other, Ask otherAsk, long now) {
    if (other.equals(holder) || !interval.overlaps(now, other.span())) {
      return false;
    }

    List<Queue> otherSide = other.leaf().sideAgainst(holder.leaf());
    return otherSide.isEmpty()
        || !Guarantees.cover(otherSide, otherAsk.total())
        || Guarantees.cover(holder.leaf().sideAgainst(other.leaf()), need);
  }

  /**
   * Whether a later job may reserve the same nodes for another time. Only a larger one may, since
   * smaller ones find gaps by themselves, and each reservation leaves fewer of those.
   */
  boolean sharesWith(Tally total, Tally capacity) {
    return firm
        && !holder.lifecycle().isEndless()
        && total.dominantShare(capacity) > need.dominantShare(capacity);
  }

  Obstacle.Reserved refuse(Ask refused, @Nullable Account allowance) {
    return new Obstacle.Reserved(refused, holder, interval.from(), firm, allowance);
  }
}
