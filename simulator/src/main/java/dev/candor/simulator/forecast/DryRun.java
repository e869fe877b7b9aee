package dev.candor.simulator.forecast;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.QueueView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.state.LiveState;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Scheduler;
import dev.candor.scheduler.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plays a command on a copy, and tells what would follow from it. Starts are expected ones. Stops
 * are as if tasks ran to their limits, since a guess that one ends in time is no assurance to its
 * owner.
 */
record DryRun(Snapshot snapshot, Supplier<Rehearsal> fresh, Supplier<Rehearsal> freshByLimits) {
  private static final int MOST_JOBS = 100;
  private static final long LEAST_SHIFT = 1_000;

  DryRunView submit(List<JobSpec> specs, Submitter submitter, Map<Long, JobState> ended) {
    Rehearsal rehearsal = fresh.get();

    Map<Long, JobState> settled = new HashMap<>(ended);
    Set<Long> leftOut = leftOut(specs, ended);
    leftOut.forEach(id -> settled.put(id, JobState.SUCCEEDED));
    List<Job> jobs = rehearsal.scheduler().submit(specs, submitter, settled, snapshot.at());
    if (!leftOut.isEmpty()) {
      return new DryRunView(
          jobs.stream().map(job -> unplayed(job, leftOut)).toList(), List.of(), List.of());
    }
    List<Long> ids = jobs.stream().map(Job::id).toList();
    Inspector first = rehearsal.decide();
    Map<Long, Wait> waits = waits(first, ids);
    List<String> notes =
        jobs.stream()
            .flatMap(
                job ->
                    first.warnings(job.id()).stream()
                        .map(warning -> job.spec().name() + ": " + warning))
            .toList();
    Rehearsal.Halt halt = rehearsal.play(ids, Long.MAX_VALUE).orElse(null);
    Set<Long> submitted = new HashSet<>(ids);
    Rehearsal worst =
        byLimits(
            rehearsal,
            scheduler -> scheduler.submit(specs, submitter, settled, snapshot.at()),
            snapshot.at(),
            ids);
    return new DryRunView(
        jobs.stream()
            .map(
                job ->
                    start(
                        null,
                        job,
                        waits.get(job.id()),
                        Forecast.of(rehearsal, job.id(), halt, Adviser.NO_GUESS),
                        null))
            .toList(),
        stopped(
            worst,
            ordered ->
                Optional.ofNullable(ordered.stop().beneficiary())
                    .map(Beneficiary::job)
                    .filter(submitted::contains)
                    .isPresent()),
        notes);
  }

  /** The live jobs that these depend on, and that the snapshot lacks. */
  private Set<Long> leftOut(List<JobSpec> specs, Map<Long, JobState> ended) {
    if (snapshot.excerpt().whole()) {
      return Set.of();
    }
    Set<Long> present = liveJobs().map(Job::id).collect(Collectors.toSet());
    return specs.stream()
        .flatMap(spec -> spec.after().stream())
        .filter(word -> word.matches("[1-9]\\d{0,17}"))
        .map(Long::valueOf)
        .filter(
            id ->
                id <= snapshot.excerpt().state().lastJobId()
                    && !present.contains(id)
                    && !ended.containsKey(id))
        .collect(Collectors.toSet());
  }

  private DryRunView.Start unplayed(Job job, Set<Long> leftOut) {
    Wait wait =
        job.after().stream()
            .filter(leftOut::contains)
            .findFirst()
            .map(
                id ->
                    new Wait(
                        WaitReason.DEPENDENCY,
                        "job " + id + " must succeed first",
                        null,
                        snapshot.at()))
            .orElse(null);
    return start(null, job, wait, Forecast.BACKLOG, null);
  }

  DryRunView drain(String node, @Nullable Duration within) {
    return compare(
        scheduler -> scheduler.drain(node, within, "a dry run", snapshot.at()),
        snapshot.at() + (within == null ? 0 : within.toMillis()),
        _ -> List.of(emptying(node)));
  }

  private String emptying(String node) {
    Map<Long, Job> jobs = liveJobs().collect(Collectors.toMap(Job::id, job -> job));
    LongSummaryStatistics ends =
        snapshot.excerpt().state().attempts().stream()
            .map(LiveState.LiveAttempt::attempt)
            .filter(attempt -> attempt.node().equals(node))
            .mapToLong(
                attempt -> {
                  long limit =
                      RunTimes.LIMITS.of(
                          requireNonNull(jobs.get(attempt.id().job())), attempt.id().task(), 0);
                  return limit == RunTimes.UNKNOWN
                      ? limit
                      : attempt.startedAt() + limit - snapshot.at();
                })
            .summaryStatistics();
    if (ends.getCount() == 0) {
      return node + " runs nothing";
    }
    return "%s runs %s, %s"
        .formatted(
            node,
            Words.count(ends.getCount(), "task"),
            ends.getMax() == RunTimes.UNKNOWN
                ? "not all with a time limit"
                : "whose time limits end within " + Durations.format(Math.max(0, ends.getMax())));
  }

  DryRunView configure(Config config) {
    return compare(
        scheduler -> scheduler.configure(config, snapshot.at()),
        snapshot.at(),
        first ->
            first.queues().stream()
                .filter(QueueView::overLimit)
                .map(
                    queue ->
                        "queue %s would hold more than its max (%s); nothing is stopped for that"
                            .formatted(queue.name(), queue.max()))
                .toList());
  }

  /** The play again with every task running to its limit, unless it was that already. */
  private Rehearsal byLimits(
      Rehearsal played, Consumer<Scheduler> command, long until, List<Long> jobs) {
    if (!played.leftLimits()) {
      return played;
    }
    Rehearsal again = freshByLimits.get();
    command.accept(again.scheduler());
    again.playTo(until);
    again.play(jobs, Long.MAX_VALUE);
    return again;
  }

  /**
   * Sets the changed future beside the one that would come anyway, at least up to {@code until}.
   */
  private DryRunView compare(
      Consumer<Scheduler> command, long until, Function<Inspector, List<String>> remarks) {
    Rehearsal changed = fresh.get();
    command.accept(changed.scheduler());
    List<String> notes = new ArrayList<>(remarks.apply(changed.decide()));
    Rehearsal unchanged = fresh.get();
    List<Long> ids =
        List.copyOf(waits(unchanged.decide(), liveJobs().map(Job::id).toList()).keySet());
    Map<Long, Wait> waits = waits(changed.decide(), ids);
    Optional<Rehearsal.Halt> cut = changed.playTo(until).or(() -> unchanged.playTo(until));
    Rehearsal.Halt halt = changed.play(ids, Long.MAX_VALUE).orElse(null);
    Rehearsal.Halt haltOtherwise = unchanged.play(ids, Long.MAX_VALUE).orElse(null);
    boolean complete = cut.isEmpty() && isComplete(halt) && isComplete(haltOtherwise);
    Set<Long> waiting = new HashSet<>(ids);
    List<Job> moved =
        liveJobs()
            .filter(
                job ->
                    waiting.contains(job.id())
                        && hasMoved(changed.start(job.id()), unchanged.start(job.id()), complete))
            .toList();
    if (!complete) {
      notes.add("the forecast's budget did not reach every waiting job; later ones may move too");
    }
    if (moved.size() > MOST_JOBS) {
      notes.add("%s more jobs would start at another time".formatted(moved.size() - MOST_JOBS));
    }
    Set<List<Object>> anyway =
        byLimits(unchanged, _ -> {}, until, ids).stops().stream()
            .map(DryRun::key)
            .collect(Collectors.toSet());
    return new DryRunView(
        moved.stream()
            .limit(MOST_JOBS)
            .map(
                job ->
                    start(
                        Long.toString(job.id()),
                        job,
                        waits.get(job.id()),
                        Forecast.of(changed, job.id(), halt, Adviser.NO_GUESS),
                        unchanged.start(job.id()).orElse(null)))
            .toList(),
        stopped(byLimits(changed, command, until, ids), ordered -> !anyway.contains(key(ordered))),
        notes);
  }

  private static boolean isComplete(Rehearsal.@Nullable Halt halt) {
    return halt == null || halt == Rehearsal.Halt.STUCK;
  }

  /** A missing start means "never" only if both futures were played to their end. */
  private static boolean hasMoved(
      Optional<Long> start, Optional<Long> otherwise, boolean complete) {
    if (start.isPresent() && otherwise.isPresent()) {
      return Math.abs(start.get() - otherwise.get()) >= LEAST_SHIFT;
    }
    return complete && start.isPresent() != otherwise.isPresent();
  }

  private static List<Object> key(Event.StopOrdered ordered) {
    return List.of(ordered.attempt().id(), ordered.stop().termination());
  }

  private Stream<Job> liveJobs() {
    return snapshot.excerpt().state().jobs().stream().map(LiveState.LiveJob::job);
  }

  private static Map<Long, Wait> waits(Inspector inspector, List<Long> jobs) {
    Map<Long, Wait> waits = new LinkedHashMap<>();
    jobs.forEach(
        job ->
            inspector.status(job).map(JobStatus::waiting).ifPresent(wait -> waits.put(job, wait)));
    return waits;
  }

  private DryRunView.Start start(
      @Nullable String id,
      Job job,
      @Nullable Wait first,
      Forecast forecast,
      @Nullable Long otherwise) {
    Wait wait = Objects.equals(forecast.start(), snapshot.at()) ? null : first;
    return new DryRunView.Start(
        id,
        job.spec().name(),
        job.user(),
        job.queue(),
        wait == null ? null : wait.reason(),
        wait == null ? null : wait.message(),
        forecast.instant(),
        otherwise == null ? null : Instant.ofEpochMilli(otherwise),
        forecast.cause());
  }

  private List<DryRunView.Stopped> stopped(
      Rehearsal rehearsal, Predicate<Event.StopOrdered> wanted) {
    return rehearsal.stops().stream()
        .filter(wanted)
        .collect(
            Collectors.groupingBy(
                ordered -> List.of(ordered.job().id(), ordered.stop().termination()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(this::stopped)
        .toList();
  }

  private DryRunView.Stopped stopped(List<Event.StopOrdered> orders) {
    Event.StopOrdered first = orders.getFirst();
    Beneficiary gainer = first.stop().beneficiary();
    return new DryRunView.Stopped(
        Long.toString(first.job().id()),
        first.job().spec().name(),
        first.job().user(),
        first.job().queue(),
        orders.size(),
        Instant.ofEpochMilli(first.at()),
        first.stop().termination(),
        gainer == null ? null : gainer.rule(),
        orders.stream().map(this::lost).reduce(ResourceSeconds.NONE, ResourceSeconds::plus));
  }

  private ResourceSeconds lost(Event.StopOrdered ordered) {
    Attempt attempt = ordered.attempt();
    return ResourceSeconds.of(
        attempt.resources(),
        ordered.at()
            - snapshot.excerpt().checkpoints().getOrDefault(attempt.id(), attempt.startedAt()));
  }
}
