package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.AttemptId;
import dev.candor.scheduler.nodes.Company;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Member;
import dev.candor.scheduler.queues.QueueTree;
import dev.candor.scheduler.room.Room;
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

/** The attempts that have not ended, and the room and allowance that they hold. */
public final class Attempts {
  private final Nodes nodes;
  private final QueueTree queues;
  private final Map<Long, ActiveJob> jobs;
  private final Chain<ActiveAttempt> all = new Chain<>();
  private final Map<KnownNode, Chain<ActiveAttempt>> byNode = new HashMap<>();
  private final Map<Member, Chain<ActiveAttempt>> byMember = new LinkedHashMap<>();
  private final Set<ActiveAttempt> leaving = new LinkedHashSet<>();
  private final NavigableSet<ActiveAttempt> byDeadline =
      new TreeSet<>(
          Comparator.comparingLong(ActiveAttempt::deadline)
              .thenComparing(attempt -> attempt.attempt().id()));

  /** {@link Claims#planned}, for the nodes on which nothing has changed since it was asked. */
  final Map<KnownNode, Room> plannedRooms = new HashMap<>();

  Attempts(Nodes nodes, QueueTree queues, Map<Long, ActiveJob> jobs) {
    this.jobs = jobs;
    this.nodes = nodes;
    this.queues = queues;
  }

  public Optional<ActiveAttempt> find(AttemptId id) {
    ActiveJob job = jobs.get(id.job());
    ActiveTask task = job == null ? null : job.tasks.get(id.task());
    ActiveAttempt attempt = task == null ? null : task.attempt;
    return attempt != null && attempt.attempt().id().equals(id)
        ? Optional.of(attempt)
        : Optional.empty();
  }

  /** In order of start, as are those on a node. */
  public Collection<ActiveAttempt> all() {
    return all;
  }

  public Collection<ActiveAttempt> on(KnownNode node) {
    Chain<ActiveAttempt> attempts = byNode.get(node);
    return attempts == null ? List.of() : attempts;
  }

  /** Those on the node by when they are expected to end, and then in order of start. */
  Collection<ActiveAttempt> byEndOn(KnownNode node) {
    if (byDeadline.isEmpty() && leaving.isEmpty()) {
      return on(node);
    }
    List<ActiveAttempt> sorted = new ArrayList<>(on(node));
    sorted.sort(Comparator.comparingLong(attempt -> attempt.end(0)));
    return sorted;
  }

  /** Those that count in the account. */
  public Stream<ActiveAttempt> under(Account account) {
    return byMember.entrySet().stream()
        .filter(entry -> account.includes(entry.getKey()))
        .flatMap(entry -> entry.getValue().stream());
  }

  /** The members that run anything. */
  public Set<Member> members() {
    return byMember.keySet();
  }

  public Set<ActiveAttempt> leaving() {
    return leaving;
  }

  /** Whether any other user or queue than this member runs anything. */
  public boolean anyBut(Member member) {
    return byMember.size() > (byMember.containsKey(member) ? 1 : 0);
  }

  void add(ActiveAttempt attempt, long now) {
    Member member = attempt.job().member();
    Seat seat = attempt.seat();
    attempt.inAll = all.append(attempt);
    attempt.onNode = byNode.computeIfAbsent(seat.node(), _ -> new Chain<>()).append(attempt);
    attempt.ofMember = byMember.computeIfAbsent(member, _ -> new Chain<>()).append(attempt);
    if (attempt.deadline() != ActiveAttempt.NEVER) {
      byDeadline.add(attempt);
    }
    nodes.take(seat);
    mark(attempt, attempt.job().demand(attempt.group()).marks());
    plannedRooms.remove(seat.node());
    queues.use(member, seat.charge(), 1, now);
    member.plan(seat.charge(), 1);
    attempt.task.attempt = attempt;
    attempt.task.attempts = attempt.attempt().id().number();
    attempt.task.address = seat.node().node().spec().address();
    attempt.job().peers = null;
    attempt.job().move(attempt.task, ActiveTask.State.RUNNING);
  }

  /** Replaces what its pod is to the rules of other pods. */
  void mark(ActiveAttempt attempt, List<String> marks) {
    if (!attempt.marks.equals(marks)) {
      nodes.neighbours().count(attempt.attempt().node(), attempt.marks, -1);
      nodes.neighbours().count(attempt.attempt().node(), marks, 1);
      attempt.marks = marks;
    }
  }

  /** Whether it could be given its node now, if it did not have it. */
  public boolean stillFits(ActiveAttempt attempt) {
    KnownNode node = attempt.seat().node();
    Demand demand = attempt.job().demand(attempt.group());
    List<String> marks = attempt.marks;
    mark(attempt, List.of());
    boolean allowed = new Company(nodes, Stream.of(demand)).allows(demand, node);
    mark(attempt, marks);
    return allowed
        && demand.usable().get(node.index())
        && attempt.seat().give(node.free()).fits(demand.request());
  }

  void forget(KnownNode node) {
    byNode.remove(node);
    plannedRooms.remove(node);
  }

  void markLeaving(ActiveAttempt attempt) {
    if (!attempt.leaving) {
      leaving.add(attempt);
      nodes.touch(attempt.seat().node());
      unplan(attempt);
    }
  }

  /** Undoes {@link #markLeaving}. */
  void markStaying(ActiveAttempt attempt) {
    leaving.remove(attempt);
    attempt.leaving = false;
    nodes.touch(attempt.seat().node());
    plannedRooms.remove(attempt.seat().node());
    if (attempt.deadline() != ActiveAttempt.NEVER) {
      byDeadline.add(attempt);
    }
    attempt.job().member().plan(attempt.seat().charge(), 1);
  }

  private void unplan(ActiveAttempt attempt) {
    attempt.leaving = true;
    plannedRooms.remove(attempt.seat().node());
    if (attempt.deadline() != ActiveAttempt.NEVER) {
      byDeadline.remove(attempt);
    }
    attempt.job().member().plan(attempt.seat().charge(), -1);
  }

  /** Nodes enforce time limits themselves, so an attempt past its limit is being stopped. */
  void markOverdue(long now) {
    while (!byDeadline.isEmpty() && byDeadline.first().deadline() <= now) {
      markLeaving(byDeadline.first());
    }
  }

  void remove(ActiveAttempt attempt, long now) {
    Member member = attempt.job().member();
    if (attempt.leaving) {
      leaving.remove(attempt);
    } else {
      unplan(attempt);
    }
    requireNonNull(attempt.inAll).remove();
    requireNonNull(attempt.onNode).remove();
    requireNonNull(attempt.ofMember).remove();
    if (requireNonNull(byMember.get(member)).isEmpty()) {
      byMember.remove(member);
    }
    nodes.give(attempt.seat());
    mark(attempt, List.of());
    queues.use(member, attempt.seat().charge(), -1, now);
    attempt.task.attempt = null;
  }
}
