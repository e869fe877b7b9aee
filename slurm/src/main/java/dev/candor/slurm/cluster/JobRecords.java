package dev.candor.slurm.cluster;

import static java.util.Objects.requireNonNull;

import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.task.TaskList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts jobs and their attempts together into Slurm's records, in few requests. */
public record JobRecords(CandorClient client) {
  private static final int JOBS_PER_REQUEST = 500;

  /** Those that wait or run, which is quick however many tasks have ended. */
  public List<JobRecord> live(List<FoundJob> jobs) {
    return read(jobs, true).stream().filter(record -> record.state().isLive()).toList();
  }

  public List<JobRecord> all(List<FoundJob> jobs) {
    return read(jobs, false);
  }

  /**
   * Tasks start and end between the requests. Tools take a job that is missing or has ended for
   * good, so one that is in doubt counts as waiting.
   */
  private List<JobRecord> read(List<FoundJob> jobs, boolean onlyRunning) {
    Map<String, TaskList> before = waiting(jobs.stream().filter(FoundJob::isArray));
    Map<String, List<AttemptView>> attempts =
        jobs.stream()
            .filter(found -> found.job().startedAt() != null || found.job().tasks().cancelled() > 0)
            .map(found -> found.job().id())
            .gather(Gatherers.windowFixed(JOBS_PER_REQUEST))
            .flatMap(ids -> client.attemptsOf(ids, onlyRunning).all().value().items().stream())
            .collect(
                Collectors.groupingBy(
                    attempt -> Long.toString(AttemptId.parse(attempt.id()).job())));
    List<JobRecord> records = new ArrayList<>();
    for (FoundJob found : jobs) {
      JobView job = found.job();
      List<AttemptView> own = attempts.getOrDefault(job.id(), List.of());
      if (!found.isArray()) {
        records.add(whole(found, own));
      } else if (job.startedAt() == null || job.state().hasEnded()) {
        records.addAll(elements(found, own, requireNonNull(before.get(job.id())), TaskList.NONE));
      } else {
        records.addAll(elements(found, own, requireNonNull(before.get(job.id())), askWaiting(job)));
      }
    }
    return records;
  }

  private Map<String, TaskList> waiting(Stream<FoundJob> arrays) {
    return arrays
        .map(FoundJob::job)
        .collect(
            Collectors.toMap(
                JobView::id,
                job ->
                    job.tasks().waiting() == job.tasks().total()
                        ? job.taskNumbers()
                        : job.tasks().waiting() == 0 ? TaskList.NONE : askWaiting(job),
                (first, _) -> first));
  }

  private TaskList askWaiting(JobView job) {
    String tasks = client.waitingTasks(job.id()).value().tasks();
    return tasks == null ? TaskList.NONE : TaskList.parse(tasks);
  }

  private static JobRecord whole(FoundJob found, List<AttemptView> attempts) {
    JobView job = found.job();
    int last = attempts.stream().mapToInt(AttemptView::attempt).max().orElse(0);
    List<AttemptView> run =
        attempts.stream()
            .filter(attempt -> attempt.attempt() == last)
            .sorted(Comparator.comparingInt(AttemptView::task))
            .toList();
    SlurmState state =
        switch (job.state()) {
          case WAITING -> SlurmState.PENDING;
          case RUNNING -> job.message() != null ? SlurmState.COMPLETING : SlurmState.RUNNING;
          case SUCCEEDED -> SlurmState.COMPLETED;
          case CANCELLED -> SlurmState.CANCELLED;
          case FAILED ->
              run.stream()
                  .filter(
                      attempt ->
                          attempt.termination() != Termination.GANG_MEMBER_FAILED
                              && attempt.termination() != Termination.SUCCEEDED)
                  // A lack of memory shows only when its node's task ends, though it came first.
                  .min(
                      Comparator.<AttemptView, Boolean>comparing(
                              attempt -> attempt.termination() != Termination.OUT_OF_MEMORY)
                          .thenComparing(
                              AttemptView::endedAt,
                              Comparator.nullsLast(Comparator.naturalOrder())))
                  .map(attempt -> state(attempt, true))
                  .orElse(SlurmState.FAILED);
        };
    boolean waits = state == SlurmState.PENDING;
    return new JobRecord(
        job,
        null,
        Long.parseLong(job.id()),
        state,
        waits ? List.of() : run,
        waits ? last : Math.max(0, last - 1));
  }

  private static List<JobRecord> elements(
      FoundJob found, List<AttemptView> attempts, TaskList before, TaskList after) {
    JobView job = found.job();
    TaskList wanted = Objects.requireNonNullElseGet(found.tasks(), job::taskNumbers);
    TaskList withIds = found.withIds();
    SortedMap<Integer, AttemptView> latest = new TreeMap<>();
    attempts.stream()
        .filter(attempt -> wanted.contains(attempt.task()))
        .forEach(attempt -> latest.put(attempt.task(), attempt));
    IntPredicate waits = task -> before.contains(task) || after.contains(task);
    // A task that will run again has no last run yet.
    latest
        .values()
        .removeIf(
            attempt ->
                waits.test(attempt.task())
                    && attempt.termination() != null
                    && attempt.termination() != Termination.SUCCEEDED
                    && (after.contains(attempt.task()) || !attempt.spentRetry()));
    List<JobRecord> records = new ArrayList<>();
    latest.forEach(
        (task, attempt) ->
            records.add(
                new JobRecord(
                    job,
                    TaskList.of(IntStream.of(task)),
                    JobRecord.rawId(job, withIds, task),
                    state(attempt, found.isSet("once")),
                    List.of(attempt),
                    attempt.attempt() - 1)));
    for (SlurmState state : List.of(SlurmState.PENDING, SlurmState.CANCELLED)) {
      TaskList rest =
          wanted.filter(
              task ->
                  !latest.containsKey(task) && waits.test(task) == (state == SlurmState.PENDING));
      if (!rest.isEmpty()) {
        records.add(
            new JobRecord(
                job,
                rest,
                rest.size() == 1
                    ? JobRecord.rawId(job, withIds, rest.get(0))
                    : Long.parseLong(job.id()),
                state,
                List.of(),
                0));
      }
    }
    return records;
  }

  /**
   * Unless the attempt is known to be the last by its own end, a task that would run again was
   * cancelled.
   */
  private static SlurmState state(AttemptView attempt, boolean last) {
    return switch (attempt.termination()) {
      case null -> SlurmState.RUNNING;
      case SUCCEEDED -> SlurmState.COMPLETED;
      case FAILED, SIGNALED, OUT_OF_DISK, LAUNCH_FAILED, GANG_MEMBER_FAILED -> SlurmState.FAILED;
      case OUT_OF_MEMORY -> SlurmState.OUT_OF_MEMORY;
      case TIMED_OUT -> SlurmState.TIMEOUT;
      case PREEMPTED, DEFRAGMENTED -> last ? SlurmState.PREEMPTED : SlurmState.CANCELLED;
      case DRAINED -> last ? SlurmState.NODE_FAIL : SlurmState.CANCELLED;
      case NODE_LOST -> SlurmState.NODE_FAIL;
      case CANCELLED, REMOVED, REQUEUED, GPU_IDLE -> SlurmState.CANCELLED;
    };
  }
}
