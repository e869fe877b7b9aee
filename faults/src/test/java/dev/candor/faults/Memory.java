package dev.candor.faults;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.node.Node;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.TaskProgress;
import dev.candor.scheduler.Inspector;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What a server holds after one turn, or what the tables hold, in a form that can be compared. */
record Memory(
    long lastJob,
    Duration nodeTimeout,
    Map<String, Node> nodes,
    Map<Long, Standing> jobs,
    Set<TaskProgress> tasks,
    Map<AttemptId, LiveState.LiveAttempt> attempts) {

  /** Of one live job. */
  record Standing(
      Job job,
      JobState state,
      int succeeded,
      int failed,
      Map<Termination, Long> terminations,
      Long startedAt) {}

  /** A snapshot shares the rows of jobs that were last saved, so these are asked for afresh. */
  static Memory of(Inspector inspector) {
    return of(
        inspector.snapshot().frozen().state(),
        live -> {
          JobStatus status = inspector.status(live.job().id()).orElseThrow();
          return new Standing(
              status.job(),
              status.state(),
              status.tasks().succeeded(),
              status.tasks().failed(),
              new TreeMap<>(status.terminations()),
              status.startedAt());
        });
  }

  static Memory of(LiveState tables) {
    return of(
        tables,
        live -> {
          JobProgress row = live.progress();
          return new Standing(
              live.job(),
              row.state(),
              row.succeeded(),
              row.failed(),
              row.terminations(),
              row.startedAt());
        });
  }

  private static Memory of(LiveState state, Function<LiveState.LiveJob, Standing> standing) {
    return new Memory(
        state.lastJobId(),
        state.config().nodeTimeout(),
        index(state.nodes(), node -> node.spec().name(), node -> node),
        index(state.jobs(), live -> live.job().id(), standing),
        state.tasks().stream().filter(task -> !runs(task, state)).collect(Collectors.toSet()),
        index(state.attempts(), live -> live.attempt().id(), live -> live));
  }

  /** A start leaves the task's row as it is, since the attempt's own row says the rest. */
  private static boolean runs(TaskProgress task, LiveState state) {
    return state.attempts().stream()
        .map(live -> live.attempt().id())
        .anyMatch(id -> id.job() == task.job() && id.task() == task.task());
  }

  private static <T, K, V> Map<K, V> index(
      List<T> items, Function<T, K> key, Function<T, V> value) {
    Map<K, V> index = new TreeMap<>();
    items.forEach(item -> index.put(key.apply(item), value.apply(item)));
    return index;
  }
}
