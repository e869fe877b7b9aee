package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.candor.model.api.QueueView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Limit;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Topology;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeState;
import dev.candor.model.pod.Application;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.WaitClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The scheduler's invariants, recomputed from its events alone. */
final class Audit {
  private static final Pattern BARE_ID = Pattern.compile("job \\d");

  private final Rig rig;
  private final List<Runnable> afterPass = new ArrayList<>();
  private final Set<List<Long>> succeeded = new HashSet<>();
  private final Map<Long, Long> waitedMillis = new HashMap<>();
  private final Set<Long> waiting = new HashSet<>();
  private long lastSeen;

  Audit(Rig rig) {
    this.rig = rig;
  }

  /** Called once the tables hold the event. */
  void event(Event event) {
    if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
      assertThat(succeeded)
          .as("a task that succeeded never runs again")
          .doesNotContain(List.of(job.id(), (long) attempt.id().task()));
      Runnable check =
          () ->
              assertThat(rig.tables.frees(job, attempt.id().task(), rig.now))
                  .as("its dependencies are met")
                  .isTrue();
      // The row that says which tasks did not succeed comes at the end of the pass.
      if (job.dependencies().stream().anyMatch(other -> other.task() != null)) {
        afterPass.add(check);
      } else {
        check.run();
      }
      assertThat(
              job.spec().application() != null || job.spec().tasks().contains(attempt.id().task()))
          .isTrue();
      assertThat(
              job.spec().options().notBefore() == null
                  || job.spec().options().notBefore().toEpochMilli() <= rig.now)
          .isTrue();
      checkNode(job, attempt);
      assertThat(
              rig.tables.meetsWindow(
                  rig.person(job.user()),
                  attempt.node(),
                  attempt.startedAt(),
                  rig.inspect().groupOf(attempt.id()).orElseThrow().timeLimit()))
          .as("%s would run into a window", attempt)
          .isFalse();
      checkLimits(job, attempt);
      checkTopology(job);
    } else if (event instanceof Event.AttemptEnded ended) {
      JobSpec spec = ended.job().spec();
      if (ended.outcome().termination() == Termination.SUCCEEDED
          && !spec.options().gang()
          && !spec.options().service()) {
        succeeded.add(List.of(ended.job().id(), (long) ended.attempt().id().task()));
      }
    } else if (event instanceof Event.StopOrdered ordered && ordered.stop().beneficiary() != null) {
      checkRule(ordered.job(), ordered.stop().beneficiary());
      assertThat(ordered.at() - victimSince(ordered))
          .isGreaterThanOrEqualTo(Math.max(1_000, rig.config.preemptionAfter().toMillis()));
      assertThat(above(ordered.job())).allMatch(queue -> queue.terms().preemptible());
    }
  }

  private void checkTopology(Job job) {
    Topology topology = job.spec().options().topology();
    if (topology != null && topology.patience() == null) {
      assertThat(
              running(each -> each.id().job() == job.id())
                  .map(
                      each ->
                          rig.tables.nodes.get(each.node()).spec().labels().get(topology.label()))
                  .distinct())
          .singleElement()
          .isNotNull();
    }
  }

  private void checkRule(Job victim, Beneficiary beneficiary) {
    boolean victimScavenges = above(victim).stream().anyMatch(queue -> queue.terms().scavenger());
    boolean claimantScavenges =
        rig.config
            .allQueues()
            .anyMatch(
                queue -> queue.path().equals(beneficiary.queue()) && queue.terms().scavenger());
    assertThat(claimantScavenges).isFalse();
    if (beneficiary.rule() == PreemptionRule.SCAVENGER) {
      assertThat(victimScavenges).isTrue();
    } else {
      assertThat(rig.config.preemptionRules()).contains(beneficiary.rule());
    }
  }

  private long victimSince(Event.StopOrdered ordered) {
    Application application = ordered.job().spec().application();
    return application != null && application.formsGang()
        ? running(each -> each.id().job() == ordered.job().id())
            .mapToLong(Attempt::startedAt)
            .min()
            .orElseThrow()
        : ordered.attempt().startedAt();
  }

  private void checkNode(Job job, Attempt attempt) {
    Node node = rig.tables.nodes.get(attempt.node());
    assertThat(node.state()).isEqualTo(NodeState.UP);
    assertThat(
            node.spec()
                .labels()
                .entrySet()
                .containsAll(job.spec().group(attempt.id().task()).nodeSelector().entrySet()))
        .isTrue();
    Predicate<Attempt> here = other -> other.node().equals(attempt.node());
    Resources held = held(here);
    attempt
        .resources()
        .forEach(
            (name, _) ->
                assertThat(held.get(name))
                    .as("%s on %s", name, attempt.node())
                    .isLessThanOrEqualTo(node.spec().resources().get(name)));
    assertThat(attempt.devices())
        .hasSize((int) Math.ceilDiv(attempt.resources().get("gpu"), 1_000));
    for (int device : attempt.devices()) {
      long shared =
          running(here.and(other -> other.devices().contains(device)))
              .mapToLong(other -> Math.min(1_000, other.resources().get("gpu")))
              .sum();
      assertThat(shared).as("GPU %s on %s", device, attempt.node()).isLessThanOrEqualTo(1_000);
    }
  }

  private void checkLimits(Job job, Attempt attempt) {
    Integer maxParallel = job.spec().options().maxParallel();
    if (maxParallel != null) {
      assertThat(running(other -> other.id().job() == job.id()).count())
          .as("the running tasks of %s", job)
          .isLessThanOrEqualTo(maxParallel);
    }
    for (QueueConfig queue : above(job)) {
      Predicate<Attempt> inQueue = other -> isIn(jobOf(other), queue.path());
      within(attempt, held(inQueue), queue.limit());
      assertThat(running(inQueue).map(other -> other.id().job()).distinct().count())
          .isLessThanOrEqualTo(
              Objects.requireNonNullElse(queue.limit().runningJobs(), Integer.MAX_VALUE));
      within(
          attempt,
          held(inQueue.and(other -> jobOf(other).user().equals(job.user()))),
          queue.users().of(rig.person(job.user())));
    }
    within(
        attempt,
        held(other -> jobOf(other).user().equals(job.user())),
        rig.config.users().of(rig.person(job.user())));
  }

  private static void within(Attempt attempt, Resources held, Limit limit) {
    limit
        .resources()
        .amounts()
        .forEach(
            (name, max) -> {
              if (attempt.resources().has(name)) {
                assertThat(held.get(name)).as("limit on %s", name).isLessThanOrEqualTo(max);
              }
            });
  }

  /** Called after each pass. */
  void state() {
    afterPass.forEach(Runnable::run);
    afterPass.clear();
    Invariants.checkInvariants(rig.scheduler);
    rig.budgets.check();
    Inspector inspector = rig.inspect();
    waiting.forEach(job -> waitedMillis.merge(job, rig.now - lastSeen, Long::sum));
    lastSeen = rig.now;
    waiting.stream()
        .map(rig.tables.ended::get)
        .filter(Objects::nonNull)
        .forEach(this::checkWaitAddsUp);
    waiting.clear();
    for (Job job : rig.tables.jobs.values()) {
      checkJob(inspector, inspector.status(job.id()).orElseThrow());
    }
    assertThat(rig.tables.clocks().values().stream().mapToInt(WaitClock::jobs).sum())
        .isEqualTo(waiting.size());
    checkDiagnoses(inspector);
    assertThat(rig.tables.attempts.values())
        .as("what runs in a window has been told to stop")
        .noneMatch(
            live ->
                live.stop() == null
                    && rig.tables.meetsWindow(
                        rig.person(jobOf(live.attempt()).user()),
                        live.attempt().node(),
                        rig.now,
                        Duration.ofMillis(1)));
    assertThat(inspector.anyJobWaits()).isEqualTo(!waiting.isEmpty());
    for (QueueView queue : inspector.queues()) {
      assertThat(queue.used())
          .as("use of %s", queue.name())
          .isEqualTo(held(attempt -> isIn(jobOf(attempt), queue.name())));
    }
    inspector
        .nodes()
        .forEach(
            node ->
                assertThat(node.view().used())
                    .isEqualTo(held(attempt -> attempt.node().equals(node.name()))));
  }

  private void checkJob(Inspector inspector, JobStatus status) {
    long id = status.job().id();
    assertThat(status.tasks().total()).isEqualTo(status.job().spec().taskCount());
    assertThat(status.tasks().waiting() + status.tasks().running())
        .as("a job with nothing left has ended")
        .isPositive();
    assertThat(status.waiting() != null)
        .as("job %s has a reason exactly while it waits", id)
        .isEqualTo(status.tasks().waiting() > 0);
    checkWaitAddsUp(status);
    List<LiveState.LiveAttempt> live =
        rig.tables.attempts.values().stream()
            .filter(each -> each.attempt().id().job() == id)
            .toList();
    if (status.job().spec().options().gang()) {
      assertThat(live.stream().map(each -> each.attempt().startedAt()).distinct().count())
          .as("a gang starts whole")
          .isLessThanOrEqualTo(1);
    } else {
      assertThat(status.tasks().running()).isEqualTo(live.size());
    }
    if (status.waiting() != null) {
      waiting.add(id);
      assertThat(rig.tables.clocks().get(rig.tables.progress.get(id).clock()).reason())
          .isEqualTo(status.waiting().reason());
      assertThat(status.waiting().forJob() != null)
          .isEqualTo(status.waiting().reason() == WaitReason.RESERVED);
      assertThat(status.waiting().message())
          .isNotBlank()
          .doesNotContain("null")
          .doesNotEndWith(" ");
      new NaiveReason(rig, status.job()).check(status.waiting());
      WhyView why = inspector.why(id, new JobNaming("east")).orElseThrow();
      assertThat(Stream.of(why.message(), why.notes(), why.obstacles()).map(Object::toString))
          .as("every job is named by a reference")
          .noneMatch(text -> BARE_ID.matcher(text).find());
      assertThat(why.nodes().values().stream().mapToInt(Integer::intValue).sum())
          .isEqualTo(rig.tables.nodes.size());
    }
  }

  /**
   * A server asks a copy why preemption finds no victims, so that must say the same, or nothing.
   */
  private void checkDiagnoses(Inspector inspector) {
    waiting.stream()
        .sorted(Comparator.reverseOrder())
        .flatMap(job -> inspector.whyFacts(job).stream())
        .filter(facts -> facts.claims() != null)
        .findFirst()
        .ifPresent(
            facts -> {
              Snapshot snapshot = inspector.snapshot(facts.status().job().id()).orElseThrow();
              Scheduler copy = Scheduler.copyOf(snapshot);
              copy.pass(snapshot.decidedAt());
              var given = copy.inspect(rig.now).diagnosis(facts);
              if (given.isPresent()
                  || (facts.claims().seats().isEmpty() && facts.claims().leaving() == 0)) {
                assertThat(given).isEqualTo(inspector.diagnosis(facts));
              }
            });
  }

  private void checkWaitAddsUp(JobStatus status) {
    assertThat(status.waited().total())
        .as("the wait of job %s", status.job().id())
        .isEqualTo(waitedMillis.getOrDefault(status.job().id(), 0L));
    assertThat(status.waited().millis().values()).allMatch(millis -> millis > 0);
  }

  private List<QueueConfig> above(Job job) {
    return rig.config.allQueues().filter(queue -> isIn(job, queue.path())).toList();
  }

  private static boolean isIn(Job job, String queue) {
    return (job.queue() + ".").startsWith(queue + ".");
  }

  private Job jobOf(Attempt attempt) {
    return rig.tables.jobs.get(attempt.id().job());
  }

  private Stream<Attempt> running(Predicate<Attempt> wanted) {
    return rig.tables.attempts.values().stream().map(LiveState.LiveAttempt::attempt).filter(wanted);
  }

  private Resources held(Predicate<Attempt> wanted) {
    return running(wanted).map(Attempt::resources).reduce(Resources.NONE, Resources::plus);
  }
}
