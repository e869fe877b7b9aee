package dev.candor.simulator.replay;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Termination;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobState;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.task.TaskList;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedTask;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is on record of one task.
 *
 * @param attempts at least one, in order
 * @param limit the time limit that they ran under, or {@link Scenario#NEVER}
 */
record RecordedTask(PastJob job, int number, List<PastAttempt> attempts, int retries, long limit) {
  static List<RecordedTask> allOf(PastJob job) {
    TaskList indexes = JobOptions.of(job.options()).indexes();
    NavigableMap<Integer, PastJob.Group> byFirstTask = new TreeMap<>();
    int first = 0;
    for (PastJob.Group group : job.groups()) {
      byFirstTask.put(indexes == null ? first : indexes.get(first), group);
      first += group.count();
    }
    List<RecordedTask> tasks = new ArrayList<>();
    job.attempts().stream()
        .collect(Collectors.groupingBy(PastAttempt::task, TreeMap::new, Collectors.toList()))
        .forEach(
            (number, all) -> {
              PastJob.Group group = requireNonNull(byFirstTask.floorEntry(number)).getValue();
              // Passing a node over was no run, unless the task found no other.
              PastAttempt last = job.state() == JobState.FAILED ? all.getLast() : null;
              List<PastAttempt> attempts =
                  all.stream().filter(one -> one.missing() == null || one.equals(last)).toList();
              if (!attempts.isEmpty()) {
                tasks.add(new RecordedTask(job, number, attempts, group.retries(), limit(group)));
              }
            });
    return tasks;
  }

  static long limit(PastJob.Group group) {
    Double seconds = group.appliedTimeLimitSeconds();
    return seconds == null ? Scenario.NEVER : Period.millis(seconds);
  }

  /** How it ended for good, if it did. */
  @Nullable Termination end() {
    Termination last = attempts.getLast().termination();
    boolean over =
        last == Termination.SUCCEEDED
            || attempts.getLast().missing() != null
            || (last != null
                && last.spendsRetry()
                && !attempts.getLast().excused()
                && failures(attempts) > retries);
    return over && !job.service() ? last : null;
  }

  private static int failures(List<PastAttempt> some) {
    return (int)
        some.stream()
            .filter(attempt -> !attempt.excused())
            .map(PastAttempt::termination)
            .filter(end -> end != null && end.spendsRetry())
            .count();
  }

  /** The work of each of its runs that came to an end of its own. */
  LongStream finishedWork() {
    return stretches(attempts).stream()
        .filter(RecordedTask::isFinished)
        .mapToLong(stretch -> finished(stretch).runsFor());
  }

  /** The task from the start of the period on. */
  SimulatedTask simulated(Period period, RunTimes runTimes) {
    // An attempt that was already stopping has no more work to do.
    List<PastAttempt> earlier =
        attempts.stream()
            .takeWhile(
                attempt ->
                    period.precedes(attempt.freedAt())
                        || (period.precedes(attempt.stoppedAt()) && !endedItself(attempt)))
            .toList();
    List<PastAttempt> later = attempts.subList(earlier.size(), attempts.size());
    List<SimulatedTask.Run> runs =
        stretches(later).stream()
            .map(
                stretch ->
                    isFinished(stretch) ? finished(stretch) : unfinished(stretch, period, runTimes))
            .toList();
    if (!runs.isEmpty() && runs.getLast().ends() == Termination.REQUEUED) {
      runs =
          Stream.concat(runs.stream(), Stream.of(unfinished(List.of(), period, runTimes))).toList();
    }
    SimulatedTask.Running running =
        later.stream()
            .findFirst()
            .filter(first -> period.precedes(first.startedAt()))
            .map(
                first ->
                    new SimulatedTask.Running(
                        first.node(),
                        period.time(first.startedAt()),
                        first.resources(),
                        first.devices()))
            .orElse(null);
    Termination ended = later.isEmpty() ? end() : null;
    return new SimulatedTask(
        runs, ended, ended != null || job.service() ? 0 : failures(earlier), running);
  }

  /** Cuts the attempts after each that ended by itself. Each stretch is one run. */
  private static List<List<PastAttempt>> stretches(List<PastAttempt> all) {
    List<List<PastAttempt>> stretches = new ArrayList<>();
    int first = 0;
    for (int next = 1; next <= all.size(); next++) {
      if (next == all.size() || endedItself(all.get(next - 1))) {
        stretches.add(all.subList(first, next));
        first = next;
      }
    }
    return stretches;
  }

  private static boolean isFinished(List<PastAttempt> stretch) {
    return endedItself(stretch.getLast());
  }

  static boolean endedItself(PastAttempt attempt) {
    return attempt.termination() != null && SimulatedTask.Run.canEndAs(attempt.termination());
  }

  private SimulatedTask.Run finished(List<PastAttempt> stretch) {
    PastAttempt last = stretch.getLast();
    // A node counts the limit from the launch, so an attempt may last a little longer than it.
    long worked = Math.min(limit, sinceStart(last, last.endedAt()));
    long work = worked;
    Deque<Long> workLeftAtCheckpoints = new ArrayDeque<>();
    for (PastAttempt stopped : stretch.subList(0, stretch.size() - 1).reversed()) {
      long ran =
          sinceStart(
              stopped, stopped.stoppedAt() == null ? stopped.endedAt() : stopped.stoppedAt());
      long saved = saved(stopped);
      // It outlasted its rerun, so it must have saved some. Halfway leaves a margin on both sides.
      saved = saved + work <= ran ? ran - work / 2 : saved;
      if (saved > 0) {
        workLeftAtCheckpoints.addFirst(work);
        work += saved;
      }
    }
    long whole = work;
    return new SimulatedTask.Run(
        whole,
        // No node is sick in a replay, so only a requeue runs a task again for free.
        last.excused() ? Termination.REQUEUED : requireNonNull(last.termination()),
        Math.max(0, sinceStart(last, last.freedAt()) - worked),
        workLeftAtCheckpoints.stream().map(left -> whole - left).toList());
  }

  /** Its end was never seen. All that is known is that it had more work than it got through. */
  private SimulatedTask.Run unfinished(
      List<PastAttempt> stretch, Period period, RunTimes runTimes) {
    List<Long> checkpoints = new ArrayList<>();
    long resumedFrom = 0;
    long reached = 0;
    long mostInLimit = Scenario.NEVER;
    for (PastAttempt attempt : stretch) {
      reached =
          Math.max(
              reached,
              resumedFrom
                  + sinceStart(
                      attempt, Objects.requireNonNullElse(attempt.endedAt(), period.until())));
      mostInLimit = limit == Scenario.NEVER ? limit : resumedFrom + limit;
      if (saved(attempt) > 0) {
        resumedFrom += saved(attempt);
        checkpoints.add(resumedFrom);
      }
    }
    return new SimulatedTask.Run(
        runTimes.guess(job, reached, mostInLimit), Termination.SUCCEEDED, 0, checkpoints);
  }

  /** How long it had run at its last checkpoint, which only a receipt tells. */
  private static long saved(PastAttempt attempt) {
    ResourceSeconds lost = attempt.lost();
    if (lost == null) {
      return 0;
    }
    return attempt.resources().withoutZeros().decimals().entrySet().stream()
        .mapToLong(
            held ->
                sinceStart(attempt, attempt.endedAt())
                    - Period.millis(
                        lost.amounts().getOrDefault(held.getKey(), BigDecimal.ZERO).doubleValue()
                            / held.getValue().doubleValue()))
        .findFirst()
        .orElse(0);
  }

  private static long sinceStart(PastAttempt attempt, @Nullable Instant moment) {
    return moment == null
        ? 0
        : Math.max(0, Duration.between(attempt.startedAt(), moment).toMillis());
  }
}
