package dev.candor.simulator.forecast;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Scheduler;
import dev.candor.scheduler.Snapshot;
import dev.candor.scheduler.explain.WhyFacts;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.scheduler.jobs.RunHistory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * One future of a snapshot. Nothing new arrives, every task succeeds after its guessed run time,
 * and a task that is told to stop does so at once. Only a job whose failure the question's job
 * waits for is taken to fail.
 */
final class Projection {
  /** Why a play ended before its jobs had all started. */
  enum Halt {
    /** Nothing more would happen. */
    STUCK,
    OVER_BUDGET,
    /** It reached the backlog that the snapshot leaves out. */
    BACKLOG,
    /** It passed the moment that it was asked to play to. */
    LATE
  }

  private record End(long at, long order, AttemptId attempt, Outcome outcome) {}

  private static final Outcome SUCCESS = Outcome.of(Termination.SUCCEEDED, "");

  private static final Outcome FAILURE = Outcome.of(Termination.FAILED, "");

  private final Snapshot snapshot;
  private final RunTimes runTimes;
  private final Budget budget;
  private final Scheduler scheduler;
  private final PriorityQueue<End> ends =
      new PriorityQueue<>(Comparator.comparingLong(End::at).thenComparingLong(End::order));
  private final Map<AttemptId, Job> endless = new LinkedHashMap<>();
  private final Map<Long, Long> starts = new HashMap<>();
  private final List<Event.StopOrdered> stops = new ArrayList<>();
  private final Set<Long> toFail = new HashSet<>();
  private long now;
  private long order;
  private boolean pastHorizon;
  private boolean leftLimits;

  Projection(Snapshot snapshot, RunTimes runTimes, Budget budget) {
    this.snapshot = snapshot;
    this.runTimes = runTimes;
    this.budget = budget;
    budget.charge(snapshot);
    this.scheduler = Scheduler.copyOf(snapshot);
    this.now = snapshot.at();
    LiveState state = snapshot.frozen().state();
    Map<Long, Job> jobs = new HashMap<>();
    state.jobs().forEach(live -> jobs.put(live.job().id(), live.job()));
    Inspector inspector = scheduler.inspect(snapshot.decidedAt());
    for (LiveState.LiveAttempt live : state.attempts()) {
      Stop stop = live.stop();
      if (stop == null) {
        run(requireNonNull(jobs.get(live.attempt().id().job())), live.attempt(), inspector);
      } else {
        stop(live.attempt(), stop);
      }
    }
    if (snapshot.subject() != null) {
      expectFailures(snapshot.subject().status().job(), jobs);
    }
    scheduler.pass(snapshot.decidedAt()).forEach(this::observe);
  }

  /** Follows its dependencies as far as they are among these jobs. */
  private void expectFailures(Job first, Map<Long, Job> jobs) {
    Set<Long> seen = new HashSet<>();
    for (Deque<Job> open = new ArrayDeque<>(List.of(first)); !open.isEmpty(); ) {
      Job job = open.remove();
      for (Dependency dependency : job.dependencies()) {
        Long id = Long.valueOf(dependency.job());
        if (job.hangsOnFailure(dependency)) {
          toFail.add(id);
        }
        if (seen.add(id) && jobs.containsKey(id)) {
          open.add(jobs.get(id));
        }
      }
    }
  }

  /** For giving commands, all at the snapshot's time, before the play. */
  Scheduler scheduler() {
    return scheduler;
  }

  /** Decides on the commands given so far, and lets no time pass. */
  Inspector decide() {
    budget.charge(snapshot);
    List<Event> decided = scheduler.pass(now);
    budget.charge(decided);
    decided.forEach(this::observe);
    return scheduler.inspect(now);
  }

  /** Plays until each of the jobs has started a task, and returns why not if one has not. */
  Optional<Halt> play(Collection<Long> jobs, long latest) {
    Deque<Long> awaited = new ArrayDeque<>(jobs);
    return play(
        () -> {
          while (!awaited.isEmpty() && starts.containsKey(awaited.getFirst())) {
            awaited.removeFirst();
          }
          return awaited.isEmpty();
        },
        latest);
  }

  /** Plays all that happens up to that moment. */
  Optional<Halt> playTo(long moment) {
    return play(() -> false, moment).filter(halt -> halt != Halt.LATE && halt != Halt.STUCK);
  }

  private Optional<Halt> play(BooleanSupplier done, long latest) {
    decide();
    while (!done.getAsBoolean()) {
      long next =
          Math.min(
              ends.isEmpty() ? Long.MAX_VALUE : ends.element().at(),
              scheduler.nextPass().orElse(Long.MAX_VALUE));
      if (next == Long.MAX_VALUE || next > latest) {
        return Optional.of(next == Long.MAX_VALUE ? Halt.STUCK : Halt.LATE);
      }
      if (pastHorizon || budget.isSpent()) {
        return Optional.of(pastHorizon ? Halt.BACKLOG : Halt.OVER_BUDGET);
      }
      now = Math.max(now, next);
      while (!ends.isEmpty() && ends.element().at() <= now) {
        End end = ends.remove();
        boolean fails = end.outcome().equals(SUCCESS) && toFail.contains(end.attempt().job());
        scheduler.attemptEnded(end.attempt(), fails ? FAILURE : end.outcome(), now, now);
      }
      decide();
    }
    return Optional.empty();
  }

  /** When the job next started a task. */
  Optional<Long> start(long job) {
    return Optional.ofNullable(starts.get(job));
  }

  boolean isOverBudget() {
    return budget.isSpent();
  }

  List<Event.StopOrdered> stops() {
    return stops;
  }

  /** Whether any guess so far was other than the task's time limit. */
  boolean leftLimits() {
    return leftLimits;
  }

  /** After a play that got stuck, the jobs with no known end that are in this one's way. */
  List<Job> endlessBlockers(long job) {
    Map<String, Job> unknown = new HashMap<>();
    endless.values().forEach(each -> unknown.put(Long.toString(each.id()), each));
    Set<String> seen = new LinkedHashSet<>(List.of(Long.toString(job)));
    List<Job> found = new ArrayList<>();
    Deque<String> open = new ArrayDeque<>(seen);
    while (!open.isEmpty() && found.isEmpty() && !budget.isSpent()) {
      String next = open.removeFirst();
      List<String> blockers =
          scheduler
              .inspect(now)
              .whyFacts(Long.parseLong(next))
              .map(WhyFacts::blockers)
              .orElse(List.of());
      budget.charge(snapshot);
      blockers.stream().filter(seen::add).forEach(open::add);
      (blockers.isEmpty() ? List.of(next) : blockers)
          .stream().map(unknown::get).filter(Objects::nonNull).forEach(found::add);
    }
    return found;
  }

  private void observe(Event event) {
    if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
      // Past the horizon, jobs that the snapshot lacks might have gone first.
      if (!pastHorizon) {
        starts.putIfAbsent(job.id(), now);
      }
      pastHorizon |= snapshot.frozen().horizon().contains(job.id());
      run(job, attempt, scheduler.inspect(now));
    } else if (event instanceof Event.StopOrdered ordered) {
      stops.add(ordered);
      stop(ordered.attempt(), ordered.stop());
    } else if (event instanceof Event.AttemptEnded ended) {
      endless.remove(ended.attempt().id());
    } else if (event instanceof Event.JobAccepted(Job job)) {
      expectFailures(job, Map.of());
    } else if (event instanceof Event.JobUpdated updated) {
      guessAnew(updated.job());
    }
  }

  /** Its time limits may have changed. */
  private void guessAnew(Job job) {
    Set<AttemptId> running = new TreeSet<>();
    endless.keySet().stream().filter(id -> id.job() == job.id()).forEach(running::add);
    Predicate<End> guessed =
        end -> end.attempt().job() == job.id() && end.outcome().equals(SUCCESS);
    ends.stream().filter(guessed).forEach(end -> running.add(end.attempt()));
    ends.removeIf(guessed);
    endless.keySet().removeAll(running);
    Inspector inspector = scheduler.inspect(now);
    running.forEach(
        id -> inspector.attempt(id).ifPresent(live -> run(job, live.attempt(), inspector)));
  }

  private void run(Job job, Attempt attempt, Inspector inspector) {
    inspector.groupOf(attempt.id()).ifPresent(group -> run(job, attempt, group));
  }

  private void run(Job job, Attempt attempt, GroupSpec group) {
    boolean service = Lifecycle.of(job.spec()).isEndless();
    long length = service ? RunTimes.UNKNOWN : runTimes.of(job, group, now - attempt.startedAt());
    leftLimits |= !service && length != RunHistory.limitOf(group);
    if (length == RunTimes.UNKNOWN) {
      endless.put(attempt.id(), job);
    } else {
      ends.add(
          new End(Math.max(now, attempt.startedAt() + length), order++, attempt.id(), SUCCESS));
    }
  }

  private void stop(Attempt attempt, Stop stop) {
    ends.add(new End(now, order++, attempt.id(), Outcome.of(stop.termination(), stop.message())));
  }
}
