package dev.candor.simulator.forecast;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.QueueView;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.Wait;
import dev.candor.model.resource.Quantities;
import dev.candor.model.state.LiveState;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.model.window.WindowRequest;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Scheduler;
import dev.candor.scheduler.jobs.RunHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells what an update, a drain, a window or a new configuration would change for the jobs that are
 * there.
 */
record DryChange(DryRun run) {
  private static final int MOST_JOBS = 100;
  private static final long LEAST_SHIFT = 1_000;

  DryRunView drain(String node, @Nullable Duration within) {
    return compare(
        scheduler -> scheduler.drain(node, within, "a dry run", run.at()),
        run.at() + (within == null ? 0 : within.toMillis()),
        first -> List.of(emptying(node, first)));
  }

  private String emptying(String node, Inspector drained) {
    LongSummaryStatistics ends =
        drained.attemptsOn(node).stream()
            .map(LiveState.LiveAttempt::attempt)
            .mapToLong(
                attempt -> {
                  long limit = RunHistory.limitOf(drained.groupOf(attempt.id()).orElseThrow());
                  return limit == RunTimes.UNKNOWN ? limit : attempt.startedAt() + limit - run.at();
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

  DryRunView addWindow(WindowRequest request) {
    Instant from = request.from();
    return compare(
        scheduler -> scheduler.windows(run.at()).add(request, "a dry run"),
        from == null
            ? run.at()
            : Math.max(run.at(), from.toEpochMilli() - run.snapshot().frozen().clockOffset()),
        _ -> List.of());
  }

  DryRunView update(long job, JobChange change, boolean admin) {
    if (run.liveJobs().noneMatch(live -> live.id() == job)) {
      return new DryRunView(List.of(), List.of(), List.of("the job has just ended"));
    }
    return compare(
        scheduler -> scheduler.update(job, change, "a dry run", admin, run.at()),
        run.at(),
        first ->
            Stream.concat(
                    Stream.of("these start times assume that every task runs to its time limit"),
                    first.warnings(job).stream())
                .toList());
  }

  DryRunView configure(Config config) {
    return compare(
        scheduler -> scheduler.configure(config, run.at()),
        run.at(),
        first ->
            first.queues().stream()
                .filter(QueueView::overLimit)
                .map(
                    queue ->
                        "queue %s would hold more than its max (%s); no task is stopped because of that"
                            .formatted(queue.name(), Quantities.words(queue.max())))
                .toList());
  }

  /**
   * Sets the changed future beside the one that would come anyway, at least up to {@code until}.
   */
  private DryRunView compare(
      Consumer<Scheduler> command, long until, Function<Inspector, List<String>> remarks) {
    Projection changed = run.fresh().get();
    command.accept(changed.scheduler());
    List<String> notes = new ArrayList<>(remarks.apply(changed.decide()));
    Projection unchanged = run.fresh().get();
    List<Long> ids =
        List.copyOf(
            DryRun.waits(unchanged.decide(), run.liveJobs().map(Job::id).toList()).keySet());
    Map<Long, Wait> waits = DryRun.waits(changed.decide(), ids);
    Optional<Projection.Halt> cut = changed.playTo(until).or(() -> unchanged.playTo(until));
    Projection.Halt halt = changed.play(ids, Long.MAX_VALUE).orElse(null);
    Projection.Halt haltOtherwise = unchanged.play(ids, Long.MAX_VALUE).orElse(null);
    boolean complete = cut.isEmpty() && isComplete(halt) && isComplete(haltOtherwise);
    Set<Long> waiting = new HashSet<>(ids);
    List<Job> moved =
        run.liveJobs()
            .filter(
                job ->
                    waiting.contains(job.id())
                        && hasMoved(changed.start(job.id()), unchanged.start(job.id()), complete))
            .toList();
    if (!complete) {
      notes.add(
          "the forecast did not reach every waiting job, so the starts of later ones may move too");
    }
    if (moved.size() > MOST_JOBS) {
      notes.add("%s more jobs would start at another time".formatted(moved.size() - MOST_JOBS));
    }
    Set<List<Object>> anyway =
        run.byLimits(unchanged, _ -> {}, until, ids).stops().stream()
            .map(DryChange::key)
            .collect(Collectors.toSet());
    return new DryRunView(
        moved.stream()
            .limit(MOST_JOBS)
            .map(
                job ->
                    run.start(
                        Long.toString(job.id()),
                        job,
                        waits.get(job.id()),
                        Forecast.of(changed, job.id(), halt, Adviser.NO_GUESS),
                        unchanged.start(job.id()).orElse(null)))
            .toList(),
        run.stopped(
            run.byLimits(changed, command, until, ids), ordered -> !anyway.contains(key(ordered))),
        notes);
  }

  private static boolean isComplete(Projection.@Nullable Halt halt) {
    return halt == null || halt == Projection.Halt.STUCK;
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
}
