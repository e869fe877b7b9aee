package dev.candor.scheduler.verdict;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Blame;
import dev.candor.model.node.Node;
import dev.candor.model.node.Suspension;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Takes a node out of service when several users' failures agree, and tries it again later. */
final class Suspensions {
  /** The weight of evidence that it takes. No user gives more than half. */
  private static final int PROOF = 6;

  private static final int MOST_OF_A_USER = PROOF / 2;

  /** After these it stays out, if nothing has succeeded there in between. */
  private static final List<Duration> PERIODS =
      List.of(Duration.ofMinutes(30), Duration.ofHours(4));

  /** At most one node in so many is suspended, whatever the evidence. */
  private static final int ONE_IN = 10;

  private static final long BETWEEN_SURVEYS = Duration.ofSeconds(10).toMillis();
  private static final int NAMED_ATTEMPTS = 6;

  private final Cluster cluster;
  private final Evidence evidence;
  private final Avoidances avoidances;
  private final Set<String> suspended = new LinkedHashSet<>();

  /** Until then a cause is taken to hit all nodes, which spares a survey at each failure. */
  private long commonCauseUntil = Long.MIN_VALUE;

  Suspensions(Cluster cluster, Evidence evidence, Avoidances avoidances) {
    this.cluster = cluster;
    this.evidence = evidence;
    this.avoidances = avoidances;
    cluster.nodes().all().stream()
        .filter(node -> node.node().suspension() != null)
        .map(KnownNode::name)
        .forEach(suspended::add);
  }

  /** Suspends the node if the evidence suffices, and then gives the failures behind that. */
  List<Failure> consider(KnownNode node) {
    List<Failure> all = evidence.on(node.name()).failures;
    if (all.size() < PROOF || !node.isUp() || cluster.now() < commonCauseUntil) {
      return List.of();
    }
    long goodStart =
        Math.max(
            evidence.on(node.name()).lastGoodStart(),
            evidence.lastSurvivingStart(node, Failure.QUICK, _ -> true));
    int weight = 0;
    List<Failure> behind = new ArrayList<>();
    for (List<Failure> own :
        all.stream()
            .filter(failure -> failure.isQuick() && !failure.isBlamedOn(Blame.JOB))
            .collect(
                Collectors.groupingBy(failure -> failure.user, TreeMap::new, Collectors.toList()))
            .values()) {
      weight += weigh(own, node, goodStart, behind);
    }
    if (weight < PROOF || !canSpare() || hitsOtherNodes(node, behind)) {
      return List.of();
    }
    suspend(node, behind);
    return behind;
  }

  /** One user's failures. Those that count are added to the list. */
  private int weigh(List<Failure> own, KnownNode node, long goodStart, List<Failure> behind) {
    List<Failure> streak = avoidances.streak(own.getLast(), node);
    if (isTelling(streak)) {
      behind.addAll(streak);
      return MOST_OF_A_USER;
    }
    List<Failure> recent =
        own.stream()
            .filter(
                failure ->
                    failure.attempt.startedAt() > goodStart && !failure.track.failsEverywhere())
            .toList();
    Evidence.End elsewhere = evidence.lastEndOff(own.getFirst().user, node.name()).orElse(null);
    if (recent.isEmpty() || (elsewhere != null && !elsewhere.succeeded())) {
      return 0;
    }
    behind.addAll(recent);
    // A user's jobs tend to be broken alike, so they count as one unless others succeed meanwhile.
    long jobs =
        elsewhere != null && elsewhere.at() >= recent.getFirst().endedAt
            ? recent.stream().map(failure -> failure.attempt.id().job()).distinct().count()
            : 1;
    return (int)
        Math.min(
            MOST_OF_A_USER, jobs + recent.stream().filter(Failure::hasSucceededElsewhere).count());
  }

  /**
   * Whether the job succeeds on other nodes, hardly ever fails there, and has not just done so on
   * most.
   */
  static boolean isTelling(List<Failure> streak) {
    if (streak.isEmpty()) {
      return false;
    }
    Failure last = streak.getLast();
    return last.track.hasSucceededOff(last.node())
        && streak.getFirst().endedAt - Failure.QUICK > last.track.widespreadAt()
        && 20 * (last.track.failures() - streak.size()) <= last.track.successes();
  }

  private boolean canSpare() {
    long up = cluster.nodes().all().stream().filter(KnownNode::isUp).count();
    return up > 1 && suspended.size() < Math.max(1, (up + suspended.size()) / ONE_IN);
  }

  /** Whether, of the other nodes that have started tasks meanwhile, most have failed them too. */
  private boolean hitsOtherNodes(KnownNode node, List<Failure> behind) {
    long since =
        Math.max(
            cluster.now() - Failure.QUICK,
            behind.stream().mapToLong(failure -> failure.attempt.startedAt()).min().orElseThrow());
    long longest = behind.stream().mapToLong(Failure::ran).max().orElseThrow();
    int good = 0;
    int bad = 0;
    for (KnownNode other : cluster.nodes().all()) {
      if (!other.equals(node)) {
        NodeRecord record = evidence.on(other.name());
        long goodStart =
            Math.max(
                record.lastGoodStart(), evidence.lastSurvivingStart(other, longest, _ -> true));
        boolean fails =
            record.failures.stream()
                .anyMatch(
                    failure ->
                        failure.attempt.startedAt() >= since
                            && failure.attempt.startedAt() > goodStart);
        bad += fails ? 1 : 0;
        good += !fails && goodStart >= since ? 1 : 0;
      }
    }
    if (bad > good) {
      commonCauseUntil = cluster.now() + BETWEEN_SURVEYS;
    }
    return bad > good;
  }

  private void suspend(KnownNode node, List<Failure> behind) {
    int times = evidence.on(node.name()).countSuspension();
    Duration period = times < PERIODS.size() ? PERIODS.get(times) : null;
    String grounds =
        "%s of %s failed there while work went well elsewhere: %s"
            .formatted(
                Words.count(behind.size(), "attempt"),
                Words.count(
                    behind.stream().map(failure -> failure.user).distinct().count(), "user"),
                Words.list(
                    behind.stream().map(failure -> failure.attempt.id().toString()).toList(),
                    NAMED_ATTEMPTS));
    cluster.put(
        node.node()
            .withSuspension(
                new Suspension(grounds, period == null ? null : cluster.now() + period.toMillis()),
                cluster.now(),
                "taken out of service %s: %s"
                    .formatted(
                        period == null
                            ? "until an admin resumes it"
                            : "for " + Durations.format(period.toMillis()),
                        grounds)));
    suspended.add(node.name());
  }

  /** Puts back the nodes whose time is over, and returns when the next is. */
  long review() {
    long next = ActiveAttempt.NEVER;
    for (String name : suspended.isEmpty() ? List.<String>of() : List.copyOf(suspended)) {
      Node node = cluster.nodes().find(name).orElseThrow().node();
      long until =
          Objects.requireNonNullElse(
              requireNonNull(node.suspension()).until(), ActiveAttempt.NEVER);
      if (until <= cluster.now() || !cluster.config().blameNodes()) {
        cluster.put(
            node.withSuspension(
                null, cluster.now(), "its suspension is over, so it may run tasks again"));
        suspended.remove(name);
        evidence.on(name).failures.clear();
      } else {
        next = Math.min(next, until);
      }
    }
    return next;
  }

  void forget(String node) {
    suspended.remove(node);
  }
}
