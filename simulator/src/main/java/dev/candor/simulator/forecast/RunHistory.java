package dev.candor.simulator.forecast;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.jobs.Lifecycle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * Each user's latest run times, and the guess that they give for the next. Any thread may use it.
 *
 * <p>The guess is a weighted median of the past runs that lasted longer than the task has so far. A
 * run weighs more the more recent it is, and the more its job looks like this one.
 */
public final class RunHistory {
  private static final int MOST_USERS = 10_000;
  private static final int RUNS_KEPT = 64;
  private static final double RECENCY = 0.9;
  private static final double SAME_NAME = 8;
  private static final double SAME_LIMIT = 8;
  private static final double SAME_REQUEST = 3;

  /** The weight of running to the limit, against 1 for the latest run of an unlike job. */
  private static final double LIMIT_WEIGHT = 0.5;

  private record Run(String name, long limit, Resources request, long ran) {}

  private record Guess(long ran, double weight) {}

  /** Newest first. The users are in order of their latest run. */
  private final SequencedMap<String, List<Run>> byUser = new LinkedHashMap<>();

  /** Takes note of an attempt, if its end tells how long its work takes. */
  public synchronized void add(Job job, Attempt attempt, Termination termination, long endedAt) {
    boolean ranItsCourse =
        termination == Termination.SUCCEEDED
            || termination == Termination.REQUEUED
            || (termination.spendsRetry() && termination != Termination.LAUNCH_FAILED);
    if (ranItsCourse && !Lifecycle.of(job.spec()).isEndless()) {
      GroupSpec group = likelyGroup(job.spec(), attempt);
      Run run =
          new Run(
              job.spec().name(),
              RunTimes.limitOf(group),
              group.resources(),
              endedAt - attempt.startedAt());
      byUser.putLast(
          job.user(),
          Stream.concat(Stream.of(run), runsOf(job.user()).stream()).limit(RUNS_KEPT).toList());
      if (byUser.size() > MOST_USERS) {
        byUser.pollFirstEntry();
      }
    }
  }

  /** The kinds of pod of an open job interleave, and an ended one is known by its request. */
  private static GroupSpec likelyGroup(JobSpec spec, Attempt attempt) {
    return spec.groups().stream()
        .filter(
            group ->
                !Lifecycle.of(spec).ownsTasks() && group.resources().equals(attempt.resources()))
        .findFirst()
        .orElseGet(() -> spec.group(attempt.id().task()));
  }

  private synchronized List<Run> runsOf(String user) {
    return byUser.getOrDefault(user, List.of());
  }

  /** See {@link RunTimes#of}. */
  long expected(Job job, GroupSpec group, long elapsed) {
    long limit = RunTimes.limitOf(group);
    List<Run> runs = runsOf(job.user());
    if (runs.isEmpty()) {
      return limit;
    }
    // With no limit, a task that has outlasted every run is given as long again.
    List<Guess> guesses =
        new ArrayList<>(
            List.of(
                new Guess(
                    limit == RunTimes.UNKNOWN
                        ? Math.max(2 * elapsed, runs.getFirst().ran())
                        : limit,
                    LIMIT_WEIGHT)));
    double recency = 1;
    for (Run run : runs) {
      if (run.ran() > elapsed) {
        double likeness =
            (run.name().equals(job.spec().name()) ? SAME_NAME : 1)
                * (run.limit() == limit ? SAME_LIMIT : 1)
                * (run.request().equals(group.resources()) ? SAME_REQUEST : 1);
        guesses.add(new Guess(Math.min(run.ran(), limit), recency * likeness));
      }
      recency *= RECENCY;
    }
    return median(guesses);
  }

  private static long median(List<Guess> guesses) {
    guesses.sort(Comparator.comparingLong(Guess::ran));
    double left = guesses.stream().mapToDouble(Guess::weight).sum() / 2;
    for (Guess guess : guesses) {
      left -= guess.weight();
      if (left <= 0) {
        return guess.ran();
      }
    }
    return guesses.getLast().ran();
  }
}
