package dev.candor.scheduler.verdict;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.PassedOver;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.scheduler.budget.Bill;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.TrackRecord;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hears of every end, and says of each failure whose fault it was, as far as the evidence goes. */
public final class Judge {
  /**
   * How long before a failure a check may have found a fault that explains it, and how long after.
   */
  private static final long CHECK_BEFORE = Duration.ofMinutes(10).toMillis();

  private static final long CHECK_AFTER = Duration.ofMinutes(5).toMillis();

  /** A task that has lost so many nodes may be what takes them down. */
  private static final int SUSPICIOUS_LOSSES = 3;

  /** The peak is sampled, so it may fall a little short of the limit. */
  private static final double AT_LIMIT = 0.9;

  private record Finding(Blame blame, String evidence) {}

  private final Cluster cluster;
  private final Evidence evidence;
  private final Avoidances avoidances;
  private final Suspensions suspensions;
  private final Verdicts verdicts;

  public Judge(Cluster cluster) {
    this.cluster = cluster;
    evidence = new Evidence(cluster);
    avoidances = new Avoidances(cluster, evidence);
    suspensions = new Suspensions(cluster, evidence, avoidances);
    verdicts = new Verdicts(cluster);
    for (KnownNode known : cluster.nodes().all()) {
      String fault = found(known.node());
      // The store dates only a node's last change.
      if (fault != null && known.node().message().endsWith(fault)) {
        evidence.on(known.name()).noteFault(fault, known.node().changedAt());
      }
    }
  }

  public Avoidances avoidances() {
    return avoidances;
  }

  /** Ends the suspensions and avoidances that are over, and returns when the next is. */
  public long review() {
    return Math.min(suspensions.review(), avoidances.review());
  }

  /** An admin vouches for the node, so what it does next says nothing of its earlier failures. */
  public void repaired(KnownNode node) {
    evidence.on(node.name()).failures.clear();
    avoidances.end(node);
  }

  /** An admin has resumed or removed the node. */
  public void forget(KnownNode node) {
    evidence.forget(node.name());
    suspensions.forget(node.name());
  }

  /** What the node's checks, or its kubelet, have found. */
  private static @Nullable String found(Node node) {
    return Node.OUTDATED.equals(node.fault()) || Node.CORDONED.equals(node.fault())
        ? null
        : node.fault();
  }

  public void faultChanged(KnownNode node) {
    String fault = found(node.node());
    if (fault != null) {
      NodeRecord record = evidence.on(node.name());
      record.noteFault(fault, cluster.now());
      for (Failure failure : record.sinceSuccess().toList()) {
        if (failure.isBlamedOn(Blame.UNKNOWN)
            && cluster.now() - failure.endedAt <= CHECK_AFTER
            && !failure.track.failsEverywhere()) {
          blameNode(
              failure,
              "%s after the attempt ended, a check of %s failed: %s"
                  .formatted(
                      Durations.format(cluster.now() - failure.endedAt), node.name(), fault));
        }
      }
    }
  }

  /** Takes note of an end, and returns whether the task runs again with no retry spent. */
  public boolean excuses(ActiveAttempt attempt, Event.AttemptEnded ended, Bill bill) {
    ActiveJob job = attempt.job();
    Termination end = ended.outcome().termination();
    if (!job.lifecycle().ownsTasks() || ended.outcome().missing() != null) {
      return false;
    }
    if (end == Termination.SUCCEEDED) {
      succeeded(attempt, ended.at());
    } else if (end.isFailure()) {
      return failed(attempt, ended, bill);
    } else if (end == Termination.GANG_MEMBER_FAILED
        && job.trackRecord(0).blamedRun() == attempt.attempt().id().number()) {
      verdicts.refundShare(attempt.attempt(), job.job().user(), job.job().queue(), ended.at());
    }
    return false;
  }

  private void succeeded(ActiveAttempt attempt, long at) {
    ActiveJob job = attempt.job();
    String name = attempt.attempt().node();
    NodeRecord node = evidence.on(name);
    long start = attempt.attempt().startedAt();
    node.noteSuccess(start, at);
    evidence.noteEnd(job.job().user(), new Evidence.End(name, at, true));
    if (attempt.seat().node().node().suspension() == null
        && start >= attempt.seat().node().node().changedAt()) {
      node.forgetSuspensions();
    }
    // Most jobs are one task that succeeds at once, and need no record.
    TrackRecord track =
        job.tasks().total() == 1 && attempt.task().attempts() == 1
            ? null
            : job.trackRecord(attempt.group());
    if (track != null) {
      track.noteSuccess(name);
      track.noteRun(name, at - start);
    }
    if (!node.failures.isEmpty()) {
      clear(node, attempt, track);
    }
    String failedOn = attempt.task().failedOn();
    if (failedOn != null && !failedOn.equals(name)) {
      evidence.on(failedOn).failures.stream()
          .filter(failure -> failure.isOf(attempt.task()))
          .forEach(Failure::noteSuccessElsewhere);
      reconsider(failedOn, requireNonNull(track));
    }
    for (PassedOver pass : job.passedOver()) {
      if (pass.until() != null && track != null) {
        reconsider(pass.node(), track);
      }
    }
  }

  /** A success on a node speaks for it, against the failures that began there before. */
  private void clear(NodeRecord node, ActiveAttempt success, @Nullable TrackRecord track) {
    for (Failure failure : List.copyOf(node.failures)) {
      if (failure.attempt.startedAt() > success.attempt().startedAt()) {
        continue;
      }
      boolean own = failure.track.equals(track);
      if (own) {
        node.failures.remove(failure);
        failure.track.noteOwnFailure();
      }
      // Only one that began at about the time of the failure shows how the node was then.
      boolean telling =
          !failure.ofGang
              && success.attempt().startedAt() - failure.endedAt <= CHECK_BEFORE
              && (failure.isQuick() || success.attempt().startedAt() >= failure.endedAt);
      if (telling && failure.isBlamedOn(Blame.UNKNOWN) && own) {
        verdicts.revise(
            failure, Blame.JOB, "the job has since succeeded on the same node, " + failure.node());
      } else if (telling
          && failure.isBlamedOn(Blame.UNKNOWN)
          && !evidence.faresBetterElsewhere(failure, failure.ran())) {
        verdicts.revise(
            failure,
            Blame.JOB,
            "another job has since started on %s and succeeded; %s"
                .formatted(failure.node(), evidence.ofJob(failure)));
      }
    }
  }

  /** The job has succeeded elsewhere, which weighs against this node. */
  private void reconsider(String name, TrackRecord track) {
    KnownNode node = cluster.nodes().find(name).orElse(null);
    List<Failure> own = evidence.on(name).of(track);
    if (node == null || own.isEmpty()) {
      return;
    }
    suspendIfProved(node);
    List<Failure> streak = avoidances.streak(own.getLast(), node);
    // Bad inputs would fail anywhere, and a node that others succeed on may just not suit the job.
    if (Suspensions.isTelling(streak)
        && streak.stream().filter(Failure::hasSucceededElsewhere).count() > 1
        && streak.getFirst().attempt.startedAt() > evidence.on(name).lastGoodStart()) {
      streak.forEach(
          failure ->
              blameNode(
                  failure,
                  "%s of the job failed in a row on %s, and some then succeeded elsewhere; %s"
                      .formatted(
                          Words.count(streak.size(), "task"), name, evidence.ofJob(failure))));
    }
  }

  private void suspendIfProved(KnownNode node) {
    if (cluster.config().blameNodes()) {
      suspensions.consider(node).forEach(failure -> blameNode(failure, suspension(node)));
    }
  }

  private static String suspension(KnownNode node) {
    return "%s was taken out of service, because %s"
        .formatted(node.name(), requireNonNull(node.node().suspension()).evidence());
  }

  private void blameNode(Failure failure, String grounds) {
    if (failure.verdict() != null && !failure.isBlamedOn(Blame.NODE)) {
      failure.track.withdrawFailure(failure.node());
      verdicts.revise(failure, Blame.NODE, grounds);
    }
  }

  private boolean failed(ActiveAttempt attempt, Event.AttemptEnded ended, Bill bill) {
    ActiveTask task = attempt.task();
    KnownNode node = attempt.seat().node();
    Termination end = ended.outcome().termination();
    Failure failure = new Failure(attempt, ended.at(), bill);
    Finding finding = selfEvident(attempt, ended.outcome());
    if (finding == null) {
      failure.track.noteFailure(
          node.name(), ended.at(), attempt.job().demand(failure.group).usable().cardinality());
      failure.track.noteRun(node.name(), failure.ran());
      evidence.noteEnd(failure.user, new Evidence.End(node.name(), ended.at(), false));
      evidence.on(node.name()).add(failure);
      String again = failsAgain(failure, task);
      if (again == null) {
        suspendIfProved(node);
      }
      finding = weigh(failure, attempt, again);
      if (finding.blame == Blame.NODE) {
        failure.track.withdrawFailure(node.name());
      }
      task.setFailedOn(node.name());
    }
    if (finding.blame == Blame.NODE && failure.ofGang) {
      attempt.job().trackRecord(0).setBlamedRun(attempt.attempt().id().number());
    }
    return verdicts.give(failure, task, end, finding.blame, finding.evidence);
  }

  private static @Nullable Finding selfEvident(ActiveAttempt attempt, Outcome outcome) {
    if (outcome.termination() == Termination.NODE_LOST) {
      int losses = attempt.task().losses();
      return losses < SUSPICIOUS_LOSSES
          ? new Finding(Blame.NODE, attempt.attempt().node() + " was lost while it ran")
          : new Finding(
              Blame.UNKNOWN,
              "%s was lost while it ran, but this task has now been ended by a node's fault %s times"
                  .formatted(attempt.attempt().node(), losses));
    }
    if (outcome.termination() == Termination.GPU_IDLE
        && attempt.seat().node().node().fault() == null) {
      // It is no evidence against the node, or idle notebooks could take one out.
      return new Finding(Blame.UNKNOWN, "its GPUs were idle, and no check of the node had failed");
    }
    if (outcome.termination() == Termination.OUT_OF_DISK) {
      return new Finding(Blame.JOB, "its own files took more disk space than it was allowed");
    }
    long limit = attempt.attempt().resources().get(Resources.MEMORY);
    Long peak = outcome.usage().peakMemoryBytes();
    return outcome.termination() == Termination.OUT_OF_MEMORY
            && limit > 0
            && peak != null
            && peak >= AT_LIMIT * limit
        ? new Finding(Blame.JOB, "it used all the memory that it had asked for")
        : null;
  }

  /**
   * The evidence, if the same work has failed on other nodes. Those failures are then the job's
   * too.
   */
  private @Nullable String failsAgain(Failure failure, ActiveTask task) {
    String before = task.failedOn();
    if (failure.ofGang) {
      return null;
    }
    if (before != null
        && !before.equals(failure.node())
        && task.failures() > 0
        && evidence.isSoundFor(failure.user, before)) {
      String grounds = "the same task failed on both %s and %s".formatted(before, failure.node());
      evidence.on(before).failures.stream()
          .filter(other -> other.isOf(task))
          .forEach(other -> verdicts.revise(other, Blame.JOB, grounds));
      return grounds;
    }
    return failure.track.failsEverywhere() && !evidence.faresBetterElsewhere(failure, failure.ran())
        ? "%s of the job have failed, on three nodes or more, and none has succeeded"
            .formatted(Words.count(failure.track.failures(), "attempt"))
        : null;
  }

  private Finding weigh(Failure failure, ActiveAttempt attempt, @Nullable String again) {
    KnownNode node = attempt.seat().node();
    // In a gang, the member that fails first is often not the one on the sick node.
    String against =
        Stream.concat(
                Stream.of(node),
                (failure.ofGang
                        ? attempt.job().tasks().unfinished().stream()
                        : Stream.<ActiveTask>empty())
                    .map(ActiveTask::attempt)
                    .filter(Objects::nonNull)
                    .map(member -> member.seat().node()))
            .map(each -> failedCheck(each, failure))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(
                node.node().suspension() != null && failure.isQuick() ? suspension(node) : null);
    if (against != null) {
      return again == null
          ? new Finding(Blame.NODE, against)
          : new Finding(Blame.UNKNOWN, against + "; but " + again);
    }
    if (again != null) {
      return new Finding(Blame.JOB, again);
    }
    List<Failure> streak = avoidances.streak(failure, node);
    if (!streak.isEmpty() && cluster.config().blameNodes()) {
      avoidances.avoid(attempt.job(), failure.group, node, streak.size());
    }
    return new Finding(
        Blame.UNKNOWN,
        "%s%s; %s; %s"
            .formatted(
                streak.isEmpty()
                    ? ""
                    : "%s of the job failed in a row on %s; "
                        .formatted(Words.count(streak.size(), "attempt"), node.name()),
                evidence.ofJob(failure),
                evidence.ofNode(failure),
                node.node().fault() == null
                    ? "no check of the node failed near that time"
                    : "the node was already out of service: " + node.node().fault()));
  }

  private @Nullable String failedCheck(KnownNode node, Failure failure) {
    return evidence
        .on(node.name())
        .faultSince(Math.max(failure.attempt.startedAt(), failure.endedAt - CHECK_BEFORE))
        .map(fault -> "a check of %s failed at about that time: %s".formatted(node.name(), fault))
        .orElse(null);
  }
}
