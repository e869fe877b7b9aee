package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.pod.Application;
import dev.candor.scheduler.nodes.Ask;
import java.time.Duration;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that differs by the kind of a job: what it asks for, what waits, what an attempt's end does,
 * what stops as one victim, and how it recovers. The defaults are those of independent tasks.
 */
public sealed interface Lifecycle
    permits ArrayLifecycle, OnceLifecycle, ServiceLifecycle, OpenLifecycle, GangLifecycle {
  /** A task that takes its node down with it must not go through the whole cluster. */
  int MAX_LOSSES = 10;

  /** What a lifecycle may have done after an attempt's end. */
  interface Actions {
    /** The task runs again or is finished, whatever becomes of the others. */
    void settle(ActiveTask task, boolean again);

    void stop(ActiveAttempt attempt, Stop stop);
  }

  static Lifecycle of(JobSpec spec) {
    JobOptions options = spec.options();
    Application application = spec.application();
    if (application != null) {
      Lifecycle pods = new OpenLifecycle(options.service());
      return application.formsGang()
          ? new GangLifecycle(
              pods, application.quorum(), application.places(), application.keepFor())
          : pods;
    }
    Lifecycle tasks =
        options.interactive() || options.once()
            ? OnceLifecycle.INSTANCE
            : options.service() ? ServiceLifecycle.INSTANCE : ArrayLifecycle.INSTANCE;
    return options.gang()
        ? new GangLifecycle(tasks, spec.taskCount(), List.of(), Duration.ZERO)
        : tasks;
  }

  // What is asked.

  /**
   * Whether its submit defines all of its tasks, so that they can be changed, moved and run again.
   * Otherwise each stands for a pod that Kubernetes made.
   */
  default boolean ownsTasks() {
    return true;
  }

  /** Whether it is meant to run until it is cancelled, whatever its time limit. */
  default boolean isEndless() {
    return false;
  }

  /** How many of the tasks that its submit defines must fit at once. */
  default int tasksAtOnce() {
    return 1;
  }

  /** Whether its next start is of several tasks at once. */
  default boolean startsAsOne(ActiveJob job) {
    return false;
  }

  /** What could start next: one task of each wanted group. */
  default List<Ask> asks(ActiveJob job, IntPredicate wanted) {
    return IntStream.range(0, job.spec().groups().size())
        .filter(wanted)
        .mapToObj(group -> Ask.one(group, job.demand(group)))
        .toList();
  }

  /**
   * For each of its first groups, how many placeholders hold room for pods that are yet to come.
   */
  default List<Integer> placeholders() {
    return List.of();
  }

  default boolean isPlaceholder(int group) {
    return group < placeholders().size();
  }

  /** The group of the placeholders whose room this group's tasks take over, or -1. */
  default int placeholderFor(ActiveJob job, int group) {
    List<GroupSpec> groups = job.spec().groups();
    return IntStream.range(0, placeholders().size())
        .filter(each -> groups.get(each).name().equals(groups.get(group).name()))
        .findFirst()
        .orElse(-1);
  }

  /** When the placeholders of a job that has started give up their room. */
  default long placeholdersExpire(ActiveJob job) {
    return Long.MIN_VALUE;
  }

  /** Where all tasks are, if they must find each other. */
  default @Nullable Peers peers(ActiveAttempt attempt) {
    return null;
  }

  // What waits.

  /** How many tasks of a job that is not being cancelled. */
  default int waiting(Tasks tasks) {
    return tasks.total() - tasks.succeeded() - tasks.failed() - tasks.cancelled() - tasks.running();
  }

  /** How many tasks it needs for a start, if fewer are there, and otherwise 0. */
  default int unmetQuorum(ActiveJob job) {
    return 0;
  }

  /** Whether a new task would have to join another job. */
  default boolean isBroken(ActiveJob job) {
    return false;
  }

  // What an end does.

  /** Whether a task that is stopped can run again. */
  default boolean rerunsTasks() {
    return ownsTasks();
  }

  /** Counts the end, and returns whether the task is to run again on its own account. */
  boolean judge(ActiveTask task, Event.AttemptEnded ended);

  default void afterEnd(ActiveTask task, Termination termination, boolean again, Actions actions) {
    actions.settle(task, again);
  }

  /** Of a job that has ended with some task short of success, and that nobody cancelled. */
  default JobState endState(Tasks tasks) {
    return tasks.failed() > 0 ? JobState.FAILED : JobState.CANCELLED;
  }

  // What a victim is.

  default boolean stopsAsOne() {
    return false;
  }

  /** The attempts that preemption must stop together with this one, which is among them. */
  default List<ActiveAttempt> victim(ActiveAttempt attempt) {
    return List.of(attempt);
  }

  // How it recovers.

  /** Whether a task that has ended waits for those that still run, and counts as one of them. */
  default boolean parksEndedTasks() {
    return false;
  }
}
