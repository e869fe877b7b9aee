package dev.candor.scheduler.explain;

import dev.candor.model.node.Node;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.budget.Overdraft;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.pass.FitCheck;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.reservation.ReleaseTimeline;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Looks at what is in a job's way for the changes that are worth trying. */
public final class RemedyCandidates {
  private static final int MOST_QUEUES = 6;
  private static final int MOST_NODES = 3;
  private static final int MOST_MOMENTS = 3;
  private static final int MOST_WINDOWS = 2;
  private static final int FEW_ATTEMPTS = 1_000;

  /** A job that could run as it is would not be the same job with much less. */
  private static final int SMALLEST_PART = 4;

  private static final long SECOND = 1_000;
  private static final long MINUTE = 60 * SECOND;
  private static final long MEBIBYTE = 1 << 20;
  private static final long GIBIBYTE = 1 << 30;

  private final Cluster cluster;
  private final ActiveJob job;
  private final List<RemedyCandidate> candidates = new ArrayList<>();

  private RemedyCandidates(Cluster cluster, ActiveJob job) {
    this.cluster = cluster;
    this.job = job;
  }

  /** The likeliest first. */
  public static List<RemedyCandidate> of(Cluster cluster, ActiveJob job) {
    RemedyCandidates candidates = new RemedyCandidates(cluster, job);
    List<ActiveJob> held =
        cluster.jobs().withDependencies(job, Integer.MAX_VALUE).stream()
            .filter(each -> each.heldBy() != null)
            .toList();
    if (!held.isEmpty()) {
      candidates.candidates.add(
          new RemedyCandidate.Release(
              held.stream().map(ActiveJob::id).toList(),
              held.stream().anyMatch(ActiveJob::isHeldByAdmin)));
    }
    new Reasons(cluster).obstacle(job).ifPresent(candidates::against);
    return candidates.candidates;
  }

  private void against(Obstacle obstacle) {
    boolean changeable = job.tasks().running() == 0 && job.lifecycle().ownsTasks();
    if (changeable) {
      if (obstacle instanceof Obstacle.Reserved reserved) {
        shorten(reserved);
      }
      if (obstacle instanceof Obstacle.OverBudget(_, Overdraft overdraft)) {
        shorten(overdraft);
      }
      shortenForWindows(obstacle.ask());
      shrink(obstacle);
      if (obstacle.ask().needs().stream()
          .anyMatch(need -> !need.demand().key().selector().isEmpty())) {
        candidates.add(new RemedyCandidate.AnyNode());
      }
    }
    restore(obstacle.ask());
    if (changeable) {
      cluster.queues().all().stream()
          .filter(
              queue ->
                  queue.isLeaf()
                      && !queue.equals(job.leaf())
                      && queue.isOpenTo(job.queueUser().user()))
          .sorted(
              Comparator.comparingDouble(
                  queue ->
                      queue.account().standing(cluster.nodes().liveCapacity(), cluster.now())
                          / queue.weight()))
          .limit(MOST_QUEUES)
          .forEach(queue -> candidates.add(new RemedyCandidate.Requeue(queue.path())));
    }
  }

  private void shorten(Obstacle.Reserved reserved) {
    Long moment = reserved.moment();
    if (moment != null) {
      shorten(reserved.firm() ? withMargin(moment - cluster.now()) : ReleaseTimeline.GUESS);
    }
  }

  /** To the part of it that what is left would pay for. */
  private void shorten(Overdraft overdraft) {
    BigDecimal needed = overdraft.needed();
    if (needed != null) {
      BigDecimal left =
          cluster.budgets().of(overdraft.account()).left(overdraft.budget(), overdraft.resource());
      long longest = Collections.max(job.timeLimits());
      shorten(
          left.multiply(BigDecimal.valueOf(longest))
              .divide(needed, 0, RoundingMode.FLOOR)
              .longValue());
    }
  }

  /**
   * Limits that end before a window, from now or from when its nodes next have tasks end. A job
   * that would end in time if it started now may well not by then. The longest go first.
   */
  private void shortenForWindows(Ask ask) {
    if (cluster.windows().all().isEmpty()) {
      return;
    }
    List<KnownNode> usable = cluster.nodes().among(ask.withoutWindows().usable()).toList();
    cluster.windows().all().stream()
        .filter(
            window ->
                window.window().from() > cluster.now()
                    && !window.admits(job.queueUser().person())
                    && usable.stream().anyMatch(window::covers))
        .sorted(Comparator.comparingLong(window -> window.window().from()))
        .limit(MOST_WINDOWS)
        .flatMap(
            window ->
                LongStream.concat(
                        LongStream.of(cluster.now()),
                        LongStream.of(nextDeadlines(usable.stream().filter(window::covers))))
                    .mapToObj(start -> withMargin(window.window().from() - start)))
        .filter(limit -> limit < job.span())
        .sorted(Comparator.reverseOrder())
        .forEachOrdered(this::shorten);
  }

  /** A firm moment comes nearer while the user types. */
  private static long withMargin(long gap) {
    return gap - Math.min(MINUTE, gap / 10);
  }

  private void shorten(long limit) {
    long rounded = limit - limit % (limit >= 5 * MINUTE ? MINUTE : SECOND);
    if (rounded > 0) {
      candidates.add(new RemedyCandidate.Shorten(Duration.ofMillis(rounded)));
    }
  }

  private void shrink(Obstacle obstacle) {
    // Working out every reservation is dear on a large cluster, and the proof respects them anyway.
    boolean cheap = cluster.attempts().all().size() <= FEW_ATTEMPTS;
    Reservations reservations = cheap ? Pass.preview(cluster) : new Reservations(cluster);
    boolean lasting = new FitCheck(cluster).lasting(job, obstacle.ask()) != null;
    for (Need need : obstacle.ask().needs()) {
      List<KnownNode> nodes =
          cluster.nodes().all().stream()
              .filter(node -> need.demand().isOpen(node) && need.demand().matches(node))
              .toList();
      if (lasting) {
        // What can never start is helped by any size that fits, even one that has to wait.
        shrink(
            need, nodes.stream().map(KnownNode::empty).toList(), _ -> new Tally(), Long.MAX_VALUE);
      } else if (!shrink(
          need,
          nodes.stream().map(node -> reservations.available(node, job, obstacle.ask())).toList(),
          Account::planned,
          SMALLEST_PART)) {
        shrinkToComingRoom(need, nodes);
      }
    }
  }

  /** Where nothing smaller fits now, something may once the next few time limits have passed. */
  private void shrinkToComingRoom(Need need, List<KnownNode> nodes) {
    for (long deadline : nextDeadlines(nodes.stream())) {
      if (shrink(
          need,
          nodes.stream().map(node -> roomAt(node, deadline)).toList(),
          Account::planned,
          SMALLEST_PART)) {
        return;
      }
    }
  }

  private long[] nextDeadlines(Stream<KnownNode> nodes) {
    return nodes
        .flatMap(node -> cluster.attempts().on(node).stream())
        .mapToLong(ActiveAttempt::deadline)
        .sorted()
        .distinct()
        .limit(MOST_MOMENTS)
        .toArray();
  }

  private Room roomAt(KnownNode node, long moment) {
    Room room = node.free();
    for (ActiveAttempt attempt : cluster.attempts().on(node)) {
      room = attempt.deadline() <= moment ? attempt.seat().give(room) : room;
    }
    return room;
  }

  /** Returns whether less of some resource, but at least one in so many parts of it, would fit. */
  private boolean shrink(Need need, List<Room> rooms, Function<Account, Tally> uses, long parts) {
    int before = candidates.size();
    String group =
        job.spec().groups().size() > 1 ? job.spec().groups().get(need.group()).name() : null;
    need.demand()
        .request()
        .resources()
        .forEach(
            (resource, asked) -> {
              long amount = largest(need, resource, rooms, uses);
              if (amount < asked && amount >= Math.ceilDiv(asked, parts)) {
                candidates.add(new RemedyCandidate.Shrink(group, resource, amount));
              }
            });
    return candidates.size() > before;
  }

  /** The most of one resource, in round units, with which the need fits these rooms and uses. */
  private long largest(
      Need need, String resource, List<Room> rooms, Function<Account, Tally> uses) {
    long asked = need.demand().request().resources().get(resource);
    long unit =
        resource.equals(Resources.MEMORY)
            ? (asked >= 4 * GIBIBYTE ? GIBIBYTE : 16 * MEBIBYTE)
            : Quantities.scale(resource);
    long low = 0;
    for (long high = asked / unit; low < high; ) {
      long middle = (low + high + 1) / 2;
      Amounts request =
          cluster
              .slots()
              .asked(
                  need.demand()
                      .request()
                      .resources()
                      .overriddenBy(Resources.of(Map.of(resource, middle * unit))));
      Tally total = new Tally();
      total.add(request, need.count());
      int most = need.demand().key().onePerNode() ? 1 : Integer.MAX_VALUE;
      if (rooms.stream().mapToLong(room -> Math.min(most, room.copies(request))).sum()
              >= need.count()
          && job.queueUser().allows(uses, total)) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low * unit;
  }

  private void restore(Ask ask) {
    BitSet suitable = new BitSet();
    ask.needs().forEach(need -> suitable.or(need.demand().suitable()));
    List<Node> out =
        cluster
            .nodes()
            .among(suitable)
            .filter(node -> !node.isUp())
            .map(KnownNode::node)
            .sorted(Comparator.comparing(node -> !node.connected()))
            .toList();
    out.stream()
        .limit(MOST_NODES)
        .forEach(node -> candidates.add(new RemedyCandidate.Restore(List.of(node))));
    if (ask.tasks() > 1 && out.size() > 1) {
      candidates.add(
          new RemedyCandidate.Restore(out.subList(0, Math.min(out.size(), ask.tasks()))));
    }
  }
}
