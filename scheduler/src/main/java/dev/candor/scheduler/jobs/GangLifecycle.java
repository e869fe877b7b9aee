package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobState;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Need;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A quorum of tasks starts as one, and preemption stops all of them or none. Each member also has
 * the lifecycle that it would have alone. Members that can run again restart together, so their
 * quorum holds for every start; that of pods holds only for the first.
 */
final class GangLifecycle implements Lifecycle {
  private final Lifecycle members;
  private final int quorum;
  private final List<Integer> placeholders;
  private final Duration placeholderTimeout;

  /** Whether the running members have been told to stop, which need not be done at each end. */
  private boolean stopping;

  /** Joined once for all members, for the attempts with this number. */
  private @Nullable Peers peers;

  private int peersOfAttempt;

  GangLifecycle(
      Lifecycle members, int quorum, List<Integer> placeholders, Duration placeholderTimeout) {
    this.members = members;
    this.quorum = quorum;
    this.placeholders = placeholders;
    this.placeholderTimeout = placeholderTimeout;
  }

  @Override
  public boolean ownsTasks() {
    return members.ownsTasks();
  }

  @Override
  public boolean isEndless() {
    return members.isEndless();
  }

  @Override
  public int tasksAtOnce() {
    return ownsTasks() ? quorum : 1;
  }

  @Override
  public boolean startsAsOne(ActiveJob job) {
    return ownsTasks() || !job.hasStarted();
  }

  /** The first members up to the quorum, and the placeholders that none of them replaces. */
  @Override
  public List<Ask> asks(ActiveJob job, IntPredicate wanted) {
    if (!startsAsOne(job)) {
      return members.asks(job, wanted);
    }
    int[] counts = new int[job.spec().groups().size()];
    Arrays.setAll(counts, group -> isPlaceholder(group) ? placeholders.get(group) : 0);
    List<Need> present = present(job);
    int taken = 0;
    for (Need some : present) {
      int replaced = placeholderFor(job, some.group());
      int joining =
          Math.min(some.count(), replaced < 0 ? Math.max(0, quorum - taken) : counts[replaced]);
      counts[some.group()] += joining;
      taken += joining;
      if (replaced >= 0) {
        counts[replaced] -= joining;
      }
    }
    // Placeholders never start alone, so some task goes with them even if it replaces none.
    if (taken == 0 && !job.tasks().unfinished().isEmpty()) {
      counts[present.isEmpty() ? firstBlocked(job).group() : present.getFirst().group()]++;
    }
    List<Need> needs =
        IntStream.range(0, counts.length)
            .filter(group -> counts[group] > 0)
            .mapToObj(group -> new Need(group, job.demand(group), counts[group]))
            .toList();
    return needs.isEmpty() ? List.of() : Ask.of(needs).alone();
  }

  /**
   * Of members that cannot start, a blocked one speaks for the gang, and not one that awaits a
   * retry.
   */
  private static ActiveTask firstBlocked(ActiveJob job) {
    Collection<ActiveTask> members = job.tasks().unfinished();
    return members.stream()
        .filter(task -> task.state() == ActiveTask.State.READY)
        .findFirst()
        .orElseGet(members.iterator()::next);
  }

  /** The members that could start, in order of arrival. */
  private List<Need> present(ActiveJob job) {
    List<GroupSpec> groups = job.spec().groups();
    return ownsTasks()
        ? IntStream.range(0, groups.size())
            .mapToObj(group -> new Need(group, job.demand(group), groups.get(group).count()))
            .toList()
        : job.tasks()
            .startable()
            .map(task -> new Need(task.group(), job.demand(task.group()), 1))
            .toList();
  }

  @Override
  public int unmetQuorum(ActiveJob job) {
    return quorum > 1
            && startsAsOne(job)
            && present(job).stream().mapToInt(Need::count).sum() < quorum
        ? quorum
        : 0;
  }

  @Override
  public List<Integer> placeholders() {
    return placeholders;
  }

  @Override
  public long placeholdersExpire(ActiveJob job) {
    return job.startedAt() + placeholderTimeout.toMillis();
  }

  @Override
  public @Nullable Peers peers(ActiveAttempt attempt) {
    if (!ownsTasks()) {
      return null;
    }
    if (peersOfAttempt != attempt.attempt().id().number()) {
      peersOfAttempt = attempt.attempt().id().number();
      peers = Peers.of(attempt.job().tasks().byNumber().toList());
    }
    return peers;
  }

  @Override
  public int waiting(Tasks tasks) {
    return parksEndedTasks() && tasks.running() > 0 ? 0 : members.waiting(tasks);
  }

  /** Once it was preempted, the pods that replace its own must reach a quorum anew. */
  @Override
  public boolean isBroken(ActiveJob job) {
    return job.hasHad(Termination.PREEMPTED)
        || job.tasks().unfinished().stream()
            .map(ActiveTask::attempt)
            .anyMatch(attempt -> attempt != null && attempt.beneficiary() != null);
  }

  @Override
  public boolean rerunsTasks() {
    return members.rerunsTasks();
  }

  @Override
  public boolean judge(ActiveTask task, Event.AttemptEnded ended) {
    return members.judge(task, ended);
  }

  @Override
  public void afterEnd(ActiveTask task, Termination termination, boolean again, Actions actions) {
    if (!parksEndedTasks()) {
      members.afterEnd(task, termination, again, actions);
      return;
    }
    ActiveJob job = task.job();
    Tasks tasks = job.tasks();
    task.moveTo(ActiveTask.State.PARKED);
    if ((again || termination != Termination.SUCCEEDED) && !stopping) {
      stopping = true;
      Stop stop =
          new Stop(
              Termination.GANG_MEMBER_FAILED,
              "task %s of its gang ended as %s".formatted(task.index(), termination.code()),
              null);
      tasks.attempts().forEach(other -> actions.stop(other, stop));
    } else if (task.index() == 0 && job.spec().options().launcher()) {
      Stop done = new Stop(Termination.SUCCEEDED, "its launcher has succeeded", null);
      tasks.attempts().forEach(other -> actions.stop(other, done));
    }
    if (tasks.running() > 0 || job.isCancelled() || tasks.succeeded() == tasks.total()) {
      return;
    }
    if (tasks.failed() > 0) {
      tasks.countFailures(tasks.total() - tasks.succeeded() - tasks.failed());
    } else {
      restart(tasks, actions);
    }
  }

  /** The members share one count of retries and one delay, or each could spend its own in turn. */
  private void restart(Tasks tasks, Actions actions) {
    stopping = false;
    tasks.forgetSuccesses();
    int failures = tasks.unfinished().stream().mapToInt(ActiveTask::failures).max().orElseThrow();
    long readyAt = tasks.unfinished().stream().mapToLong(ActiveTask::readyAt).max().orElseThrow();
    for (ActiveTask member : tasks.unfinished()) {
      member.setBackOff(failures, readyAt);
      actions.settle(member, true);
    }
  }

  @Override
  public JobState endState(Tasks tasks) {
    return members.endState(tasks);
  }

  @Override
  public boolean stopsAsOne() {
    return true;
  }

  /** Pods come and go singly, so one that is leaving says nothing of the rest. */
  @Override
  public List<ActiveAttempt> victim(ActiveAttempt attempt) {
    return attempt.job().tasks().attempts().stream()
        .filter(each -> ownsTasks() || !each.isLeaving())
        .toList();
  }

  @Override
  public boolean parksEndedTasks() {
    return ownsTasks();
  }
}
