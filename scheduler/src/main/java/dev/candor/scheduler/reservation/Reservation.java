package dev.candor.scheduler.reservation;

import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.KnownNode;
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
 * A promise to one job, good for one pass. It holds what will be left over at the promised moment,
 * which is all that tasks still running then may take.
 */
public final class Reservation {
  /** An account's use at the moment, the holder included. */
  static final class Allowance {
    final Tally use;
    int spareJobs;

    Allowance(Tally use, int spareJobs) {
      this.use = use;
      this.spareJobs = spareJobs;
    }
  }

  private final ActiveJob job;
  private final Ask ask;
  private final long moment;
  private final boolean firm;
  final Map<KnownNode, Room> spareRooms = new LinkedHashMap<>();
  final Map<Account, Allowance> allowances = new LinkedHashMap<>();

  Reservation(ActiveJob job, Ask ask, long moment, boolean firm) {
    this.job = job;
    this.ask = ask;
    this.moment = moment;
    this.firm = firm;
  }

  public ActiveJob job() {
    return job;
  }

  public long moment() {
    return moment;
  }

  /**
   * Whether the other job must keep to the spare. One that ends in time need not, nor one that its
   * guarantee puts ahead of the holder.
   */
  boolean binds(ActiveJob other, Ask otherAsk, long now) {
    if (other.equals(job) || other.span() <= moment - now) {
      return false;
    }
    List<Queue> otherSide = other.leaf().sideAgainst(job.leaf());
    return otherSide.isEmpty()
        || !Guarantees.cover(otherSide, otherAsk.total())
        || Guarantees.cover(job.leaf().sideAgainst(other.leaf()), ask.total());
  }

  Obstacle.Reserved refuse(Ask refused, @Nullable Account allowance) {
    return new Obstacle.Reserved(refused, job, moment, firm, allowance);
  }
}
