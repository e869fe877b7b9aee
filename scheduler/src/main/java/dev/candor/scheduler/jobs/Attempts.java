package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Stop;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.NeighbourFilter;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.QueueTree;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.room.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The attempts that have not ended, and the room and allowance that they hold. */
public final class Attempts {
  private final Nodes nodes;
  private final QueueTree queues;
  private final Jobs jobs;
  private final HandleList<ActiveAttempt> all = new HandleList<>();
  private final Map<KnownNode, HandleList<ActiveAttempt>> byNode = new HashMap<>();
  private final Map<QueueUser, HandleList<ActiveAttempt>> byUser = new LinkedHashMap<>();
  private final Set<ActiveAttempt> leaving = new LinkedHashSet<>();
  private final NavigableSet<ActiveAttempt> byDeadline =
      new TreeSet<>(
          Comparator.comparingLong(ActiveAttempt::deadline)
              .thenComparing(attempt -> attempt.attempt().id()));

  private int endless;

  public Attempts(Nodes nodes, QueueTree queues, Jobs jobs) {
    this.jobs = jobs;
    this.nodes = nodes;
    this.queues = queues;
  }

  public Optional<ActiveAttempt> find(AttemptId id) {
    return jobs.find(id.job())
        .flatMap(job -> job.tasks().find(id.task()))
        .map(ActiveTask::attempt)
        .filter(attempt -> attempt.attempt().id().equals(id));
  }

  /** In order of start, as are those on a node. */
  public Collection<ActiveAttempt> all() {
    return all;
  }

  public Collection<ActiveAttempt> on(KnownNode node) {
    HandleList<ActiveAttempt> attempts = byNode.get(node);
    return attempts == null ? List.of() : attempts;
  }

  /** Those on the node by when they are expected to end, and then in order of start. */
  public Collection<ActiveAttempt> byEndOn(KnownNode node) {
    if (byDeadline.isEmpty() && leaving.isEmpty() && !queues.isScavenging()) {
      return on(node);
    }
    List<ActiveAttempt> sorted = new ArrayList<>(on(node));
    sorted.sort(Comparator.comparingLong(attempt -> attempt.end(0)));
    return sorted;
  }

  /** Those that count in the account. */
  public Stream<ActiveAttempt> under(Account account) {
    return byUser.entrySet().stream()
        .filter(entry -> account.includes(entry.getKey()))
        .flatMap(entry -> entry.getValue().stream());
  }

  /** The users that run anything. */
  public Set<QueueUser> queueUsers() {
    return byUser.keySet();
  }

  public Set<ActiveAttempt> leaving() {
    return leaving;
  }

  /** Whether any other user or queue than this user runs anything. */
  public boolean anyBut(QueueUser queueUser) {
    return byUser.size() > (byUser.containsKey(queueUser) ? 1 : 0);
  }

  /** False only if none {@link ActiveAttempt#mayNeverEnd}. It looks at none that is young. */
  public boolean anyMayNeverEnd(long now) {
    return endless > 0
        || all.stream()
            .takeWhile(
                attempt -> now - attempt.attempt().startedAt() >= ActiveAttempt.COUNTED_ON_MILLIS)
            .anyMatch(attempt -> attempt.mayNeverEnd(now));
  }

  public void add(ActiveAttempt attempt, long now) {
    QueueUser queueUser = attempt.job().queueUser();
    Seat seat = attempt.seat();
    attempt.enlist(
        all,
        byNode.computeIfAbsent(seat.node(), _ -> new HandleList<>()),
        byUser.computeIfAbsent(queueUser, _ -> new HandleList<>()));
    endless += attempt.countedOnUntil() == Long.MIN_VALUE ? 1 : 0;
    nodes.take(seat);
    mark(attempt, attempt.job().demand(attempt.group()).marks());

    queues.use(queueUser, seat.charge(), 1, now);
    plan(attempt, 1);
    attempt.task().begin(attempt);
  }

  /** From now on it holds the charge, on its node and in its queue. */
  public void resize(ActiveAttempt attempt, Resources growth, Amounts charge, long now) {
    hold(attempt, -1, now);
    attempt.resize(growth, charge);
    hold(attempt, 1, now);
  }

  private void hold(ActiveAttempt attempt, int sign, long now) {
    if (sign > 0) {
      nodes.take(attempt.seat());
    } else {
      nodes.give(attempt.seat());
    }
    queues.use(attempt.job().queueUser(), attempt.seat().charge(), sign, now);
    if (!attempt.isLeaving()) {
      plan(attempt, sign);
    }
  }

  /** After the queues have forgotten what scavengers hold. */
  public void recountScavengers() {
    all.forEach(
        attempt ->
            queues.recountScavenger(
                attempt.job().queueUser(), attempt.seat().charge(), true, !attempt.isLeaving()));
  }

  /** Replaces what it is to the rules of other tasks. */
  public void mark(ActiveAttempt attempt, List<String> marks) {
    if (!attempt.marks().equals(marks)) {
      nodes.neighbours().count(attempt.attempt().node(), attempt.marks(), -1);
      nodes.neighbours().count(attempt.attempt().node(), marks, 1);
      attempt.setMarks(marks);
    }
  }

  /** Whether it could be given its node now, if it did not have it. */
  public boolean stillFits(ActiveAttempt attempt) {
    KnownNode node = attempt.seat().node();
    Demand demand = attempt.job().demand(attempt.group());
    List<String> marks = attempt.marks();
    mark(attempt, List.of());
    boolean allowed = new NeighbourFilter(nodes, Stream.of(demand)).allows(demand, node);
    mark(attempt, marks);
    return allowed
        && demand.usable().get(node.index())
        && attempt.seat().give(node.free()).fits(demand.request());
  }

  /** Returns whether that is its first checkpoint. */
  public boolean checkpointed(ActiveAttempt attempt, long at) {
    boolean first = attempt.checkpointed(at);
    attempt.job().countCheckpointed(first ? 1 : 0);
    return first;
  }

  public void forget(KnownNode node) {
    byNode.remove(node);
  }

  /** Notes an order to stop, or with null takes it back. */
  public void setStop(ActiveAttempt attempt, @Nullable Stop stop) {
    attempt.setStop(stop);
    setLeaving(attempt, stop != null);
  }

  private void setLeaving(ActiveAttempt attempt, boolean leaves) {
    if (attempt.isLeaving() != leaves) {
      attempt.setLeaving(leaves);
      var _ = leaves ? leaving.add(attempt) : leaving.remove(attempt);
      plan(attempt, leaves ? -1 : 1);
      nodes.touch(attempt.seat().node());
    }
  }

  /** Counts it among (+1) those that stay, or no longer (-1). */
  private void plan(ActiveAttempt attempt, int sign) {
    if (attempt.deadline() != ActiveAttempt.NEVER) {
      var _ = sign > 0 ? byDeadline.add(attempt) : byDeadline.remove(attempt);
    }
    attempt.job().queueUser().plan(attempt.seat().charge(), sign);
  }

  /** Takes up a new limit of its job, and returns whether that has ceased to be on its way out. */
  public boolean followTimeLimit(ActiveAttempt attempt) {
    long before = attempt.deadline();
    byDeadline.remove(attempt);
    attempt.followTimeLimit();
    if (!attempt.isLeaving() && attempt.deadline() != ActiveAttempt.NEVER) {
      byDeadline.add(attempt);
    }
    nodes.touch(attempt.seat().node());
    boolean reprieved =
        attempt.isLeaving() && attempt.stop() == null && attempt.deadline() > before;
    if (reprieved) {
      setLeaving(attempt, false);
    }
    return reprieved;
  }

  /** Nodes enforce time limits themselves, so an attempt past its limit is being stopped. */
  public void markOverdue(long now) {
    while (!byDeadline.isEmpty() && byDeadline.first().deadline() <= now) {
      setLeaving(byDeadline.first(), true);
    }
  }

  public void remove(ActiveAttempt attempt, long now) {
    QueueUser queueUser = attempt.job().queueUser();
    if (attempt.isLeaving()) {
      leaving.remove(attempt);
    } else {
      plan(attempt, -1);
    }
    attempt.delist();
    attempt.job().countCheckpointed(attempt.hasCheckpoint() ? -1 : 0);
    endless -= attempt.countedOnUntil() == Long.MIN_VALUE ? 1 : 0;
    if (requireNonNull(byUser.get(queueUser)).isEmpty()) {
      byUser.remove(queueUser);
    }
    nodes.give(attempt.seat());
    mark(attempt, List.of());
    queues.use(queueUser, attempt.seat().charge(), -1, now);
    attempt.task().detachAttempt();
  }
}
