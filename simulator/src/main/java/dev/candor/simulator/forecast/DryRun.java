package dev.candor.simulator.forecast;

import dev.candor.model.api.DryRunView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Scheduler;
import dev.candor.scheduler.Snapshot;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plays commands on copies, and words what would follow from them. Starts are expected ones. Stops
 * are as if tasks ran to their limits, since a guess that one ends in time is no assurance to its
 * owner.
 */
record DryRun(
    Snapshot snapshot,
    JobNaming naming,
    Supplier<Projection> fresh,
    Supplier<Projection> freshByLimits) {
  long at() {
    return snapshot.at();
  }

  /** The play again with every task running to its limit, unless it was that already. */
  Projection byLimits(Projection played, Consumer<Scheduler> command, long until, List<Long> jobs) {
    if (!played.leftLimits()) {
      return played;
    }
    Projection again = freshByLimits.get();
    command.accept(again.scheduler());
    again.playTo(until);
    again.play(jobs, Long.MAX_VALUE);
    return again;
  }

  Stream<Job> liveJobs() {
    return snapshot.frozen().state().jobs().stream().map(LiveState.LiveJob::job);
  }

  static Map<Long, Wait> waits(Inspector inspector, List<Long> jobs) {
    Map<Long, Wait> waits = new LinkedHashMap<>();
    jobs.forEach(
        job ->
            inspector.status(job).map(JobStatus::waiting).ifPresent(wait -> waits.put(job, wait)));
    return waits;
  }

  DryRunView.Start start(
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
        wait == null ? null : naming.words(wait.explanation()),
        forecast.instant(),
        otherwise == null ? null : Instant.ofEpochMilli(otherwise),
        forecast.words(naming));
  }

  List<DryRunView.Stopped> stopped(Projection projection, Predicate<Event.StopOrdered> wanted) {
    return projection.stops().stream()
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
            - snapshot.frozen().checkpoints().getOrDefault(attempt.id(), attempt.startedAt()));
  }
}
