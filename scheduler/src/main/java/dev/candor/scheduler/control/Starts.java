package dev.candor.scheduler.control;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Stop;
import dev.candor.model.event.Event;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Starts attempts: at once, or through a claim when victims must leave first. */
public final class Starts {
  private final Cluster cluster;
  private final JobControl control;

  Starts(Cluster cluster, JobControl control) {
    this.cluster = cluster;
    this.control = control;
  }

  public void start(ActiveJob job, Placement placement) {
    begin(job, placement, member -> job.tasks().next(member.group()));
  }

  private void begin(
      ActiveJob job, Placement placement, Function<Placement.Entry, ActiveTask> tasks) {
    for (Placement.Entry member : placement.entries()) {
      if (job.lifecycle().isPlaceholder(member.group())) {
        keep(job, member);
      } else {
        start(tasks.apply(member), member.seat());
      }
    }
    started(job);
    if (job.queueUser().isWaiting()) {
      serve(job, placement);
    }
  }

  /** Adds to the user's turn, for the order. */
  private void serve(ActiveJob job, Placement placement) {
    Resources request = job.demand(placement.entries().getFirst().group()).key().request();
    double run = cluster.runs().estimate(job.queueUser().user(), request, job.span()).charged();
    Tally capacity = cluster.nodes().liveCapacity();
    double ofLeaf = job.leaf().account().planned().dominantShare(capacity);
    job.queueUser()
        .serve(ofLeaf == 0 ? 0 : run * placement.total().dominantShare(capacity) / ofLeaf);
  }

  void startAt(ActiveTask task, Seat seat) {
    start(task, seat);
    started(task.job());
  }

  /** Keeps a placeholder's seat for the pod that is to take its place. */
  void keep(ActiveJob job, Placement.Entry member) {
    cluster
        .claims()
        .add(
            new Claim(
                new Placement(List.of(member)),
                List.of(),
                job,
                WaitReason.RESERVED,
                List.of(),
                List.of()));
  }

  private void start(ActiveTask task, Seat seat) {
    AttemptId id =
        new AttemptId(task.job().id(), task.index(), task.attempts() + 1, cluster.epoch());
    Attempt attempt =
        new Attempt(
            id, seat.node().name(), seat.charge().resources(), seat.devices(), cluster.now());
    ActiveAttempt active = new ActiveAttempt(task, attempt, seat);
    cluster.attempts().add(active, cluster.now());
    cluster.budgets().hold(active);
    cluster.emit(new Event.AttemptStarted(task.job().job(), attempt));
    cluster.jobs().prerequisites().noteStart(task);
  }

  private void started(ActiveJob job) {
    cluster.jobs().prerequisites().noteStart(job, cluster.now());
    if (!job.awaited().taskByTask().isEmpty()) {
      job.tasks().setAsideHeld().forEach(cluster.outbox()::saveLater);
    }
    job.leaf().noteStarts(job.queueUser().user(), 1);
    cluster.changed(job);
  }

  /** Orders the victims to stop, and keeps the placement for the job's next tasks. */
  public void claim(
      ActiveJob job, Placement placement, WaitReason reason, Map<ActiveAttempt, Stop> victims) {
    victims.forEach(control::stop);
    List<ActiveTask> tasks = new ArrayList<>();
    for (Placement.Entry member : placement.entries()) {
      if (!job.lifecycle().isPlaceholder(member.group())) {
        ActiveTask task = job.tasks().next(member.group());
        task.moveTo(ActiveTask.State.CLAIMED);
        cluster.outbox().saveLater(task);
        tasks.add(task);
      }
    }
    List<ActiveAttempt> awaited =
        placement
            .seats()
            .map(Seat::node)
            .distinct()
            .flatMap(node -> cluster.attempts().on(node).stream())
            .filter(ActiveAttempt::isLeaving)
            .toList();
    cluster
        .claims()
        .add(new Claim(placement, tasks, job, reason, List.copyOf(victims.keySet()), awaited));
    job.tasks().setAsideHeld().forEach(cluster.outbox()::saveLater);
    cluster.changed(job);
  }

  /** Keeps a free seat for the task of a victim that is moved for the claimant. */
  public void claimNextSeat(ActiveAttempt victim, Placement placement, ActiveJob claimant) {
    cluster
        .claims()
        .add(
            new Claim(
                placement,
                List.of(victim.task()),
                claimant,
                WaitReason.DEFRAGMENTATION,
                List.of(victim),
                List.of()));
  }

  /** Starts the claims whose room is clear, and drops those that can no longer be met. */
  public void honourClaims() {
    for (Claim claim : List.copyOf(cluster.claims().all())) {
      if (claim.isPlaceholder()) {
        continue;
      }
      if (!claim.isUsable() || isUnaffordable(claim)) {
        cluster.lapse(claim);
      } else if (claim.victimsHaveEnded()) {
        honour(claim);
      }
    }
    Set<Ask> stuck = new HashSet<>();
    for (Claim claim : List.copyOf(cluster.claims().all())) {
      // A job with other tasks waiting gives such room to those, in its turn.
      if (claim.reason() == WaitReason.PREEMPTION
          && claim.job().tasks().waiting() == claim.tasks().size()) {
        startElsewhere(claim, stuck);
      }
    }
  }

  /** As after a budget was lowered. A victim that moves is judged once its old run is settled. */
  private boolean isUnaffordable(Claim claim) {
    return (!claim.isMove() || claim.victimsHaveEnded())
        && !cluster.budgets().affords(claim, claim.placement());
  }

  /** A claimant need not wait for a slow victim while other room stands idle. */
  private void startElsewhere(Claim claim, Set<Ask> stuck) {
    int group = claim.tasks().getFirst().group();
    Ask ask = claim.job().asks(each -> each == group).getFirst();
    Optional<Placement> idle =
        stuck.contains(ask)
            ? Optional.empty()
            : Packer.packNow(cluster.nodes(), ask, cluster.claims()::unclaimed);
    if (idle.isEmpty()) {
      stuck.add(ask);
    } else if (claim.job().queueUser().allows(Account::used, idle.get().total())
        && cluster.budgets().affords(claim, idle.get())) {
      cluster.claims().remove(claim);
      start(claim.job(), idle.get());
    }
  }

  private void honour(Claim claim) {
    Tally total = claim.placement().total();
    List<Account> full =
        claim.job().queueUser().accounts().stream()
            .filter(account -> !account.allows(account.used(), total))
            .toList();
    if (full.isEmpty()
        && cluster.claims().hasRoom(claim)
        && cluster.claims().suitsNeighbours(claim)) {
      cluster.claims().remove(claim);
      Iterator<ActiveTask> tasks = claim.tasks().iterator();
      begin(claim.job(), claim.placement(), _ -> tasks.next());
    } else if (claim.stopping().findAny().isEmpty()
        && full.stream().flatMap(cluster.attempts()::under).noneMatch(ActiveAttempt::isLeaving)) {
      cluster.lapse(claim);
    }
  }
}
