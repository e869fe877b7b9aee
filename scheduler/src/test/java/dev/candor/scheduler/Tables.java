package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.budget.Spending;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.node.Node;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Person;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.PastUse;
import dev.candor.model.state.SavedClocks;
import dev.candor.model.state.TaskProgress;
import dev.candor.model.state.WaitClock;
import dev.candor.model.task.TaskList;
import dev.candor.model.window.Window;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a store would hold after these events. It refuses any that a store could not apply. */
final class Tables {
  final Map<Long, Job> jobs = new TreeMap<>();
  final Map<Long, JobProgress> progress = new TreeMap<>();
  final Map<Long, JobStatus> ended = new TreeMap<>();
  final Map<AttemptId, LiveState.LiveAttempt> attempts = new LinkedHashMap<>();
  final Map<AttemptId, Verdict> verdicts = new LinkedHashMap<>();
  final Map<String, Node> nodes = new TreeMap<>();
  final Map<Long, Window> windows = new TreeMap<>();
  private final SavedClocks savedClocks = new SavedClocks(List.of());
  final Map<List<Long>, TaskProgress> tasks = new LinkedHashMap<>();
  private final Map<List<String>, PastUse> pastUse = new LinkedHashMap<>();

  /** By job, the tasks that have had an attempt that succeeded. */
  final Map<Long, Set<Integer>> successes = new HashMap<>();

  private final Map<Long, Map<Integer, TaskList>> unsuccessful = new HashMap<>();
  private final Set<List<Number>> everStarted = new HashSet<>();
  private final Map<Long, Long> firstStarts = new HashMap<>();
  final Map<List<?>, Attestation> attestations = new LinkedHashMap<>();
  private final Map<List<?>, Spending> spending = new LinkedHashMap<>();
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
      case Event.AttemptStarted(_, Attempt attempt) -> start(attempt);
      case Event.StopOrdered ordered -> {
        assertThat(attempts.get(ordered.attempt().id()).stop())
            .as("the first order stands")
            .isNull();
        attempts.put(
            ordered.attempt().id(), new LiveState.LiveAttempt(ordered.attempt(), ordered.stop()));
      }
      case Event.AttemptEnded gone -> {
        assertThat(attempts.remove(gone.attempt().id())).as("an attempt ends once").isNotNull();
        if (gone.outcome().termination() == Termination.SUCCEEDED) {
          successes
              .computeIfAbsent(gone.job().id(), _ -> new TreeSet<>())
              .add(gone.attempt().id().task());
        }
        assertThat(gone.receipt() != null).isEqualTo(gone.outcome().termination().isDisplacement());
      }
      case Event.NodeChanged(Node node) -> nodes.put(node.spec().name(), node);
      case Event.NodeRemoved(_, String name, _) -> nodes.remove(name);
      case Event.WindowSaved(Window window) -> windows.put(window.number(), window);
      case Event.JobUpdated(_, Job job, _) -> jobs.put(job.id(), job);
      case Event.JobReshaped(Job job) -> jobs.put(job.id(), job);
      case Event.StopRescinded(Attempt attempt) ->
          attempts.put(attempt.id(), new LiveState.LiveAttempt(attempt, null));
      case Event.JobSaved(JobProgress saved) -> {
        assertThat(saved.unsuccessful().blocks())
            .isEqualTo(unsuccessful.getOrDefault(saved.job(), Map.of()));
        progress.put(saved.job(), saved);
      }
      case Event.TaskSaved(TaskProgress task) ->
          tasks.put(List.of(task.job(), (long) task.task()), task);
      case Event.TaskCleared(long job, int task) ->
          assertThat(tasks.remove(List.of(job, (long) task))).isNotNull();
      case Event.ClockSaved saved -> savedClocks.save(saved.clock(), saved.followed(), saved.at());
      case Event.SharedClockChanged changed -> savedClocks.change(changed.clock());
      case Event.UseSaved(PastUse use) -> pastUse.put(List.of(use.queue(), use.user()), use);
      case Event.UnsuccessfulSaved(long job, int block, TaskList positions) ->
          unsuccessful.computeIfAbsent(job, _ -> new TreeMap<>()).put(block, positions);
      case Event.Judged judged -> judge(judged);
      case Event.SpendingSaved(_, Spending row) ->
          spending.put(List.of(row.queue(), row.user(), row.per()), row);
      case Event.AttestationSaved(Attestation word) ->
          attestations.put(List.of(word.user(), word.source()), word);
      case Event.JobWaiting _, Event.ReasonChanged _, Event.GpusIdle _ -> {}
    }
  }

  private void start(Attempt attempt) {
    AttemptId id = attempt.id();
    firstStarts.putIfAbsent(id.job(), attempt.startedAt());
    assertThat(everStarted.add(List.of(id.job(), id.task(), id.number())))
        .as("an attempt starts once")
        .isTrue();
    assertThat(attempts.keySet())
        .as("a task runs once at a time")
        .noneMatch(other -> other.job() == id.job() && other.task() == id.task());
    attempts.put(id, new LiveState.LiveAttempt(attempt, null));
  }

  private void judge(Event.Judged judged) {
    Verdict before = verdicts.put(judged.attempt(), judged.verdict());
    assertThat(attempts).as("a verdict follows the end").doesNotContainKey(judged.attempt());
    assertThat(judged.before()).isEqualTo(before == null ? null : before.blame());
  }

  /**
   * Whether a task of the user, with this time limit, would meet a window if it started there then.
   */
  boolean meetsWindow(Person person, String node, long start, Duration limit) {
    return windows.values().stream()
        .anyMatch(
            window ->
                window.removedAt() == null
                    && window.nodes().contains(node)
                    && !person.isAmong(window.users())
                    && start < window.until()
                    && (limit == null || start + limit.toMillis() > window.from()));
  }

  boolean hasStarted(long job) {
    return firstStarts.containsKey(job);
  }

  private boolean hasEnded(long job, int task) {
    return ended.containsKey(job)
        || hasSucceeded(job, task)
        || unsuccessful.getOrDefault(job, Map.of()).values().stream()
            .anyMatch(block -> block.contains(jobs.get(job).spec().positionOf(task)));
  }

  /** For good: a gang succeeds only as a whole, and a service never. */
  boolean hasSucceeded(long job, int task) {
    JobOptions options =
        (jobs.containsKey(job) ? jobs.get(job) : ended.get(job).job()).spec().options();
    return (options.gang() || options.service())
        ? ended.containsKey(job) && ended.get(job).state() == JobState.SUCCEEDED
        : successes.getOrDefault(job, Set.of()).contains(task);
  }

  /** Whether the job's dependencies let this task start. */
  boolean frees(Job job, int task, long now) {
    return job.spec().options().anyDependency()
        ? job.dependencies().stream().anyMatch(other -> isMet(other, task, now))
        : job.dependencies().stream().allMatch(other -> isMet(other, task, now));
  }

  boolean isMet(Dependency dependency, int task, long now) {
    long other = Long.parseLong(dependency.job());
    if (dependency.task() != null) {
      int one = dependency.task();
      boolean over = hasEnded(other, one);
      return switch (dependency.condition()) {
        case SUCCESS, EACH -> hasSucceeded(other, one);
        case END -> over;
        case FAILURE -> over && !hasSucceeded(other, one);
        case START -> over || everStarted.contains(List.of(other, one, 1));
      };
    }
    JobState end = ended.containsKey(other) ? ended.get(other).state() : null;
    return switch (dependency.condition()) {
      case SUCCESS -> end == JobState.SUCCEEDED;
      case END -> end != null;
      case FAILURE -> end == JobState.FAILED;
      case START -> hasStarted(other) && firstStarts.get(other) + dependency.delayMillis() <= now;
      case EACH -> hasSucceeded(other, task);
    };
  }

  /** The job's tasks that have never left their group's range, and are not cancelled. */
  Stream<Integer> unbegun(Job job) {
    JobSpec spec = job.spec();
    JobProgress row = progress.get(job.id());
    return spec.application() != null
        ? Stream.empty()
        : spec.tasks()
            .numbers()
            .boxed()
            .filter(
                task ->
                    spec.positionOf(task) - spec.firstPosition(spec.groupIndex(task))
                        >= row.nextTasks().get(spec.groupIndex(task)))
            .filter(
                task ->
                    row.unsuccessful().blocks().values().stream()
                        .noneMatch(block -> block.contains(spec.positionOf(task))));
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
        List.copyOf(clocks().values()),
        List.copyOf(pastUse.values()),
        List.copyOf(windows.values()),
        List.copyOf(attestations.values()),
        List.copyOf(spending.values()));
  }

  Map<Long, WaitClock> clocks() {
    Map<Long, WaitClock> byId = new TreeMap<>();
    savedClocks.all().forEach(clock -> byId.put(clock.id(), clock));
    return byId;
  }
}
