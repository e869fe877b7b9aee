package dev.candor.scheduler.jobs;

import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.state.JobProgress;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tasks of one job, and their counts by state. */
public final class Tasks {
  private final ActiveJob job;

  /** In order of entry. A gang enters as it was packed, and not by number. */
  private final Map<Integer, ActiveTask> unfinished = new LinkedHashMap<>();

  /** By group, and then by number. */
  private final NavigableMap<Long, ActiveTask> ready = new TreeMap<>();

  /** For each group, how many of its tasks have become an {@link ActiveTask}. */
  private int[] begun;

  private int total;
  private int running;
  private int claimed;
  private int succeeded;
  private int failed;

  Tasks(ActiveJob job, int groups) {
    this.job = job;
    this.begun = new int[groups];
  }

  /** Follows a new definition of the job. */
  void define() {
    total = job.spec().taskCount();
    if (!job.lifecycle().ownsTasks()) {
      begun = job.spec().groups().stream().mapToInt(GroupSpec::count).toArray();
    }
  }

  public int total() {
    return total;
  }

  public int running() {
    return running;
  }

  public int claimed() {
    return claimed;
  }

  public int succeeded() {
    return succeeded;
  }

  public int failed() {
    return failed;
  }

  public int waiting() {
    return job.isCancelled() ? 0 : job.lifecycle().waiting(this);
  }

  public Collection<ActiveTask> unfinished() {
    return Collections.unmodifiableCollection(unfinished.values());
  }

  public Optional<ActiveTask> find(int index) {
    return Optional.ofNullable(unfinished.get(index));
  }

  public Optional<ActiveTask> findWaiting(int index) {
    return find(index).filter(task -> task.attempt() == null);
  }

  /** The task with this number, which is made if need be. */
  public ActiveTask get(int index) {
    return unfinished.computeIfAbsent(index, _ -> new ActiveTask(job, index));
  }

  /** The group's next task, which the caller then moves on. Reruns go first. */
  public ActiveTask next(int group) {
    ActiveTask rerun = firstReady(group);
    return rerun != null ? rerun : get(job.spec().firstTask(group) + begun[group]++);
  }

  Stream<ActiveTask> byNumber() {
    return unfinished.values().stream().sorted(Comparator.comparingInt(ActiveTask::index));
  }

  /** By task. */
  public List<ActiveAttempt> attempts() {
    return byNumber().map(ActiveTask::attempt).filter(Objects::nonNull).toList();
  }

  /** The waiting ones that no delay or block of their own keeps back. */
  public Stream<ActiveTask> startable() {
    return unfinished.values().stream()
        .filter(
            task ->
                task.state() == ActiveTask.State.READY || task.state() == ActiveTask.State.CLAIMED)
        .filter(task -> job.demand(task.group()).key().constraints().block() == null);
  }

  private Stream<ActiveTask> delayed() {
    return unfinished.values().stream().filter(task -> task.state() == ActiveTask.State.DELAYED);
  }

  /** The earliest end of a retry delay. */
  public long nextRetryAt() {
    return delayed().mapToLong(ActiveTask::readyAt).min().orElse(0);
  }

  /** How often the next task of this group has been displaced. */
  public int displacementsOfNext(int group) {
    ActiveTask next = firstReady(group);
    return next == null ? 0 : next.displacements();
  }

  /** Whether any task of the group is left to start, at once or after a delay. */
  public boolean hasWaiting(int group) {
    return hasReady(group) || delayed().anyMatch(task -> task.group() == group);
  }

  public boolean hasAnyReady() {
    for (int group = 0; group < begun.length; group++) {
      if (hasReady(group)) {
        return true;
      }
    }
    return false;
  }

  public boolean hasReady(int group) {
    return unbegun(group) > 0 || firstReady(group) != null;
  }

  private int unbegun(int group) {
    return job.spec().groups().get(group).count() - begun[group];
  }

  private @Nullable ActiveTask firstReady(int group) {
    Map.Entry<Long, ActiveTask> first =
        ready.isEmpty() ? null : ready.ceilingEntry(place(group, 0));
    return first != null && first.getValue().group() == group ? first.getValue() : null;
  }

  private static long place(int group, int index) {
    return (long) group << Integer.SIZE | index;
  }

  /** Counts a task into (+1) or out of (-1) its state. */
  void count(ActiveTask task, int sign) {
    switch (task.state()) {
      case TAKEN, DELAYED, PARKED -> {}
      case READY ->
          ready.compute(place(task.group(), task.index()), (_, _) -> sign > 0 ? task : null);
      case CLAIMED -> claimed += sign;
      case RUNNING -> running += sign;
      case FINISHED -> unfinished.remove(task.index());
    }
  }

  void countSuccess() {
    succeeded++;
  }

  void forgetSuccesses() {
    succeeded = 0;
  }

  public void countFailures(int tasks) {
    failed += tasks;
  }

  /** Fails those of the group that are only a count. */
  public void failUnbegun(int group) {
    failed += unbegun(group);
    begun[group] += unbegun(group);
  }

  TaskCounts counts() {
    int rest = total - running - succeeded - failed - waiting();
    int parked = job.lifecycle().parksEndedTasks() && !job.isCancelled() ? rest : 0;
    return new TaskCounts(waiting(), running + parked, succeeded, failed, rest - parked);
  }

  List<Integer> begun() {
    return Arrays.stream(begun).boxed().toList();
  }

  void restore(JobProgress progress) {
    Arrays.setAll(begun, progress.nextTasks()::get);
    succeeded = progress.succeeded();
    failed = progress.failed();
  }
}
