package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.node.Node;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.PastUse;
import dev.candor.model.state.TaskProgress;
import dev.candor.model.state.WaitClock;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a store would hold after these events. It refuses any that a store could not apply. */
final class Tables {
  final Map<Long, Job> jobs = new TreeMap<>();
  final Map<Long, JobProgress> progress = new TreeMap<>();
  final Map<Long, JobStatus> ended = new TreeMap<>();
  final Map<AttemptId, LiveState.LiveAttempt> attempts = new LinkedHashMap<>();
  final Map<String, Node> nodes = new TreeMap<>();
  final Map<Long, WaitClock> clocks = new TreeMap<>();
  final Map<List<Long>, TaskProgress> tasks = new LinkedHashMap<>();
  private final Map<List<String>, PastUse> pastUse = new LinkedHashMap<>();
  private final Set<List<Number>> everStarted = new HashSet<>();
  private long lastJobId;

  void apply(Event event) {
    switch (event) {
      case Event.JobAccepted(Job job) -> {
        assertThat(job.id()).isGreaterThan(lastJobId);
        lastJobId = job.id();
        jobs.put(job.id(), job);
      }
      case Event.JobEnded(JobStatus status) -> {
        long id = status.job().id();
        assertThat(jobs.remove(id)).as("a job ends once").isNotNull();
        assertThat(attempts.keySet()).noneMatch(attempt -> attempt.job() == id);
        progress.remove(id);
        tasks.values().removeIf(task -> task.job() == id);
        ended.put(id, status);
      }
      case Event.AttemptStarted(_, Attempt attempt) -> {
        AttemptId id = attempt.id();
        assertThat(everStarted.add(List.of(id.job(), id.task(), id.number())))
            .as("an attempt starts once")
            .isTrue();
        assertThat(attempts.keySet())
            .as("a task runs once at a time")
            .noneMatch(other -> other.job() == id.job() && other.task() == id.task());
        attempts.put(id, new LiveState.LiveAttempt(attempt, null));
      }
      case Event.StopOrdered ordered -> {
        assertThat(attempts.get(ordered.attempt().id()).stop())
            .as("the first order stands")
            .isNull();
        attempts.put(
            ordered.attempt().id(), new LiveState.LiveAttempt(ordered.attempt(), ordered.stop()));
      }
      case Event.AttemptEnded gone -> {
        assertThat(attempts.remove(gone.attempt().id())).as("an attempt ends once").isNotNull();
        assertThat(gone.receipt() != null).isEqualTo(gone.outcome().termination().isDisplacement());
      }
      case Event.NodeChanged(Node node) -> nodes.put(node.spec().name(), node);
      case Event.NodeRemoved(_, String name, _) -> nodes.remove(name);
      case Event.JobUpdated(_, Job job, _) -> jobs.put(job.id(), job);
      case Event.JobReshaped(Job job) -> jobs.put(job.id(), job);
      case Event.StopRescinded(Attempt attempt) ->
          attempts.put(attempt.id(), new LiveState.LiveAttempt(attempt, null));
      case Event.JobSaved(JobProgress saved) -> progress.put(saved.job(), saved);
      case Event.TaskSaved(TaskProgress task) ->
          tasks.put(List.of(task.job(), (long) task.task()), task);
      case Event.TaskCleared(long job, int task) ->
          assertThat(tasks.remove(List.of(job, (long) task))).isNotNull();
      case Event.ClockSaved(_, WaitClock clock) ->
          clocks.compute(clock.id(), (_, _) -> clock.jobs() == 0 ? null : clock);
      case Event.UseSaved(PastUse use) -> pastUse.put(List.of(use.queue(), use.user()), use);
      case Event.JobWaiting _, Event.ReasonChanged _ -> {}
    }
  }

  LiveState load(Config config, long lastAlive) {
    return new LiveState(
        config,
        lastJobId,
        lastAlive,
        List.copyOf(nodes.values()),
        jobs.values().stream()
            .map(job -> new LiveState.LiveJob(job, progress.get(job.id())))
            .toList(),
        List.copyOf(tasks.values()),
        List.copyOf(attempts.values()),
        List.copyOf(clocks.values()),
        List.copyOf(pastUse.values()));
  }
}
