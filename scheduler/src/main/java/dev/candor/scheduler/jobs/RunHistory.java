package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/** Each user's latest run times, and the guesses that they give for the next. */
public final class RunHistory {
  private static final int MOST_USERS = 10_000;
  private static final int RUNS_KEPT = 64;
  private static final int MOST_ANSWERS = 16;
  private static final double RECENCY = 0.9;
  private static final double SAME_NAME = 8;
  private static final double SAME_LIMIT = 8;
  private static final double SAME_REQUEST = 3;

  /** The weight of running to the limit, against 1 for the latest run of an unlike job. */
  private static final double LIMIT_WEIGHT = 0.5;

  /** Below this, no run counts as shorter than another. */
  private static final long SHORTEST = Duration.ofSeconds(10).toMillis();

  /** For a task with no time limit, whose user has no runs. */
  private static final long USUAL = Duration.ofHours(1).toMillis();

  private record Run(String name, long limit, Resources request, long ran) {
    double likeness(Resources otherRequest, long otherLimit) {
      return (limit == otherLimit ? SAME_LIMIT : 1)
          * (request.equals(otherRequest) ? SAME_REQUEST : 1);
    }
  }

  private record Question(Resources request, long limit) {}

  private record Guess(long ran, double weight) {}

  /**
   * What the order takes a task's run to be, in milliseconds.
   *
   * @param likely a harmonic mean, since a wait costs a job in inverse proportion to its run
   * @param charged the same, or more if that many like tasks have taken more on average
   */
  public record Estimate(double likely, double charged) {}

  /** Newest first, in lists that never change. The users are in order of their latest run. */
  private final SequencedMap<String, List<Run>> byUser = new LinkedHashMap<>();

  /** By user, until their next run. Every pass and every start asks. */
  private final Map<String, Map<Question, Estimate>> answers = new HashMap<>();

  public RunHistory copy() {
    RunHistory copy = new RunHistory();
    copy.byUser.putAll(byUser);
    return copy;
  }

  /** In milliseconds, or {@link ActiveAttempt#NEVER}. */
  public static long limitOf(GroupSpec group) {
    Duration limit = group.timeLimit();
    return limit == null ? ActiveAttempt.NEVER : limit.toMillis();
  }

  /**
   * It leaves names aside, so that one user's jobs with the same request and limit keep their
   * order.
   */
  public Estimate estimate(String user, Resources request, long limit) {
    List<Run> runs = runsOf(user);
    if (runs.isEmpty()) {
      return estimate(runs, request, limit);
    }
    Map<Question, Estimate> known = answers.computeIfAbsent(user, _ -> new HashMap<>());
    if (known.size() > MOST_ANSWERS) {
      known.clear();
    }
    return known.computeIfAbsent(new Question(request, limit), _ -> estimate(runs, request, limit));
  }

  private static Estimate estimate(List<Run> runs, Resources request, long limit) {
    double weights = limit == ActiveAttempt.NEVER && !runs.isEmpty() ? 0 : 1;
    double rates = weights / Math.max(SHORTEST, limit == ActiveAttempt.NEVER ? USUAL : limit);
    double recency = 1;
    int alike = 0;
    double ranAlike = 0;
    for (Run run : runs) {
      double likeness = run.likeness(request, limit);
      weights += recency * likeness;
      rates += recency * likeness / Math.max(SHORTEST, Math.min(run.ran(), limit));
      recency *= RECENCY;
      if (likeness == SAME_LIMIT * SAME_REQUEST) {
        alike++;
        ranAlike += (double) run.ran();
      }
    }
    double likely = weights / rates;
    return new Estimate(
        likely, 2 * alike < RUNS_KEPT ? likely : Math.max(likely, ranAlike / alike));
  }

  /** Takes note of an attempt, if its end tells how long its work takes. */
  public void add(Job job, Attempt attempt, Termination termination, long endedAt) {
    boolean ranItsCourse =
        termination == Termination.SUCCEEDED
            || termination == Termination.REQUEUED
            || (termination.spendsRetry() && termination != Termination.LAUNCH_FAILED);
    if (ranItsCourse && !Lifecycle.of(job.spec()).isEndless()) {
      GroupSpec group = likelyGroup(job.spec(), attempt);
      Run run =
          new Run(
              job.spec().name(), limitOf(group), group.resources(), endedAt - attempt.startedAt());
      List<Run> before = runsOf(job.user());
      List<Run> runs = new ArrayList<>(RUNS_KEPT);
      runs.add(run);
      runs.addAll(before.subList(0, Math.min(before.size(), RUNS_KEPT - 1)));
      byUser.putLast(job.user(), runs);
      answers.remove(job.user());
      if (byUser.size() > MOST_USERS) {
        answers.remove(byUser.pollFirstEntry().getKey());
      }
    }
  }

  /** The kinds of pod of an open job interleave, and an ended one is known by its request. */
  private static GroupSpec likelyGroup(JobSpec spec, Attempt attempt) {
    if (Lifecycle.of(spec).ownsTasks()) {
      return spec.group(attempt.id().task());
    }
    return spec.groups().stream()
        .filter(group -> group.resources().equals(attempt.resources()))
        .findFirst()
        .orElseGet(() -> spec.group(attempt.id().task()));
  }

  private List<Run> runsOf(String user) {
    return byUser.getOrDefault(user, List.of());
  }

  /**
   * For a forecast: the whole run of a task that has run for so long already, or {@link
   * ActiveAttempt#NEVER}. It is a weighted median of the runs that lasted longer. One weighs more
   * the more recent it is, and the more its job looks like this one.
   */
  public long expected(Job job, GroupSpec group, long elapsed) {
    long limit = limitOf(group);
    List<Run> runs = runsOf(job.user());
    if (runs.isEmpty()) {
      return limit;
    }
    // With no limit, a task that has outlasted every run is given as long again.
    List<Guess> guesses =
        new ArrayList<>(
            List.of(
                new Guess(
                    limit == ActiveAttempt.NEVER
                        ? Math.max(2 * elapsed, runs.getFirst().ran())
                        : limit,
                    LIMIT_WEIGHT)));
    double recency = 1;
    for (Run run : runs) {
      if (run.ran() > elapsed) {
        double likeness =
            (run.name().equals(job.spec().name()) ? SAME_NAME : 1)
                * run.likeness(group.resources(), limit);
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
