package dev.candor.scheduler.verdict;

import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.TrackRecord;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.state.Cluster;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is known of recent ends, by node and by user. It is not stored, so a new server starts with
 * none.
 */
final class Evidence {
  private static final int MOST_USERS = 100_000;

  /** Enough to find an old attempt on another node, since they come in order of start. */
  private static final int MOST_LOOKS = 256;

  /** The end of one of a user's attempts. */
  record End(String node, long at, boolean succeeded) {}

  /** A user's last end, and the last on any other node than that. */
  private record Ends(End last, @Nullable End before) {}

  private final Cluster cluster;
  private final Map<String, NodeRecord> nodes = new HashMap<>();
  private final Map<String, Ends> users = new HashMap<>();

  Evidence(Cluster cluster) {
    this.cluster = cluster;
  }

  NodeRecord on(String node) {
    return nodes.computeIfAbsent(node, _ -> new NodeRecord());
  }

  void forget(String node) {
    nodes.remove(node);
  }

  void noteEnd(String user, End end) {
    if (users.size() >= MOST_USERS) {
      users.clear();
    }
    Ends old = users.get(user);
    users.put(
        user,
        new Ends(end, old == null ? null : old.last.node.equals(end.node) ? old.before : old.last));
  }

  Optional<End> lastEndOff(String user, String node) {
    return Optional.ofNullable(users.get(user))
        .map(ends -> ends.last.node.equals(node) ? ends.before : ends.last);
  }

  /** The longest that a task of the same group has run on another node, or has been running. */
  long longestElsewhere(Failure failure) {
    return cluster.job(failure.attempt.id().job()).stream()
        .flatMap(job -> job.tasks().unfinished().stream().limit(MOST_LOOKS))
        .map(ActiveTask::attempt)
        .filter(Objects::nonNull)
        .filter(
            other ->
                other.group() == failure.group && !other.attempt().node().equals(failure.node()))
        .mapToLong(other -> cluster.now() - other.attempt().startedAt())
        .reduce(failure.track.longestOff(failure.node()), Math::max);
  }

  /** Whether its job has succeeded on another node, or got much further than failures this long. */
  boolean faresBetterElsewhere(Failure failure, long ran) {
    return failure.track.hasSucceededOff(failure.node()) || longestElsewhere(failure) > 2 * ran;
  }

  /** The latest start of such an attempt that has been running on the node for so long. */
  long lastSurvivingStart(KnownNode node, long lasted, Predicate<ActiveAttempt> which) {
    return cluster.attempts().on(node).stream()
        .filter(which)
        .mapToLong(attempt -> attempt.attempt().startedAt())
        .filter(start -> cluster.now() - start > lasted)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  /** Whether nothing speaks against the node but this user's own failures. */
  boolean isSoundFor(String user, String node) {
    return cluster.nodes().find(node).filter(known -> known.node().ailment() == null).isPresent()
        && on(node).sinceSuccess().allMatch(failure -> failure.user.equals(user));
  }

  /** How the job has fared elsewhere. */
  String ofJob(Failure failure) {
    TrackRecord track = failure.track;
    long elsewhere = longestElsewhere(failure);
    if (track.hasSucceededOff(failure.node())) {
      return "%s of the job's tasks had succeeded by then".formatted(track.successes());
    }
    if (elsewhere == 0) {
      return "the job has not run on another node";
    }
    return "on other nodes the job's tasks %s %s"
        .formatted(
            elsewhere > 2 * failure.ran()
                ? "have run for"
                : "have had no success, in runs of up to",
            Durations.format(elsewhere));
  }

  /** How other work has fared on its node. */
  String ofNode(Failure failure) {
    NodeRecord node = on(failure.node());
    long others =
        node.sinceSuccess()
            .filter(other -> other.attempt.id().job() != failure.attempt.id().job())
            .count();
    String success =
        node.lastSuccessAt().isEmpty()
            ? "no recent task is known to have succeeded on " + failure.node()
            : "the last success on %s was %s earlier"
                .formatted(
                    failure.node(),
                    Durations.format(
                        Math.max(0, failure.endedAt - node.lastSuccessAt().getAsLong())));
    return others == 0
        ? success
        : "%s, and %s of other jobs failed there"
            .formatted(success, Words.count(others, "attempt"));
  }
}
