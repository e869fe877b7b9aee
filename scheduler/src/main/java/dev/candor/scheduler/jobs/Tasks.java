package dev.candor.scheduler.jobs;

import dev.candor.model.event.Event;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.Unsuccessful;
import dev.candor.model.task.TaskList;
import java.util.ArrayList;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tasks of one job, and their counts by state. */
public final class Tasks {
  private final ActiveJob job;

  /** In order of entry. A gang enters as it was packed, and not by number. */
  private final Map<Integer, ActiveTask> unfinished = new LinkedHashMap<>();

  /** By group, and then by number. */
  private final NavigableMap<Long, ActiveTask> ready = new TreeMap<>();

  /**
   * For each group, how many of its tasks have become an {@link ActiveTask}, or were cancelled
   * before their turn. The next is never a cancelled one.
   */
  private int[] begun;

  /** Null while there is none, as in most jobs. */
  private @Nullable PositionSet unsuccessful;

  /** How many tasks of each group run. */
  private int[] sizes;

  private int total;
  private int running;
  private int claimed;
  private int succeeded;
  private int failed;
  private int cancelled;
  private int delayed;

  Tasks(ActiveJob job, int groups) {
    this.job = job;
    this.begun = new int[groups];
    this.sizes = new int[groups];
  }

  /** Follows a new definition of the job. */
  void define() {
    total = job.spec().taskCount();
    JobSpec spec = job.spec();
    sizes = new int[spec.groups().size()];
    Arrays.setAll(
        sizes,
        group ->
            spec.options().only() == null
                ? spec.groups().get(group).count()
                : spec.firstPosition(group + 1) - spec.firstPosition(group));
    if (!job.lifecycle().ownsTasks()) {
      begun = sizes.clone();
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

  /** One by one, and not with the whole job. */
  public int cancelled() {
    return cancelled;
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
    if (rerun != null) {
      return rerun;
    }
    ActiveTask task = get(nextNumber(group));
    begun[group]++;
    skipCancelled(group);
    return task;
  }

  private int nextPosition(int group) {
    return job.spec().firstPosition(group) + begun[group];
  }

  private int nextNumber(int group) {
    return job.spec().taskAt(nextPosition(group));
  }

  private void skipCancelled(int group) {
    if (unsuccessful != null) {
      int end = job.spec().firstPosition(group + 1);
      begun[group] +=
          Math.min(end, unsuccessful.nextAbsent(nextPosition(group))) - nextPosition(group);
    }
  }

  /**
   * Takes the next tasks out of their ranges for as long as their counterparts hold them, so that
   * later ones can pass. Returns those.
   */
  public List<ActiveTask> setAsideHeld() {
    List<ActiveTask> held = new ArrayList<>();
    for (int group = 0; group < begun.length; group++) {
      while (hasUnbegun(group)
          && job.awaited().holds(nextNumber(group))
          && job.awaited().mayOvertake(nextNumber(group))) {
        held.add(get(nextNumber(group)));
        held.getLast().moveTo(ActiveTask.State.AWAITING);
        begun[group]++;
        skipCancelled(group);
      }
    }
    return held;
  }

  /** Whether the task with this number has ended for good, well or not. */
  public boolean hasFinished(int task) {
    int position = job.spec().positionOf(task);
    return position < nextPosition(job.spec().groupIndex(task))
        ? !unfinished.containsKey(task)
        : isUnsuccessful(task);
  }

  boolean isUnsuccessful(int task) {
    int position = job.spec().positionOf(task);
    return unsuccessful != null && unsuccessful.nextAbsent(position) > position;
  }

  boolean hasBegunAbove(int task) {
    return IntStream.range(0, begun.length)
        .anyMatch(group -> begun[group] > 0 && job.spec().taskAt(nextPosition(group) - 1) > task);
  }

  /** Those of these that have left their ranges and not finished, by number. */
  public List<ActiveTask> among(TaskList wanted) {
    return wanted.size() < unfinished.size()
        ? wanted.numbers().mapToObj(unfinished::get).filter(Objects::nonNull).toList()
        : byNumber().filter(task -> wanted.contains(task.index())).toList();
  }

  /** Cancels those in these ranges that are only a count, and returns how many there were. */
  public int cancelUnbegun(TaskList ranges) {
    int before = cancelled;
    for (int group = 0; group < begun.length; group++) {
      int next = nextPosition(group);
      int end = job.spec().firstPosition(group + 1);
      for (TaskList.Run run : next < end ? ranges.runs() : List.<TaskList.Run>of()) {
        cancelled +=
            markUnsuccessful(
                Math.max(next, job.spec().positionOf(run.first())),
                Math.min(end, job.spec().positionOf(run.last() + 1)));
      }
      skipCancelled(group);
    }
    return cancelled - before;
  }

  private int markUnsuccessful(int from, int to) {
    if (from >= to) {
      return 0;
    }
    if (unsuccessful == null) {
      unsuccessful = new PositionSet(Map.of());
    }
    int added = unsuccessful.add(from, to);
    if (added > 0) {
      job.followers().noteUnsuccessful(covering(from, to));
    }
    return added;
  }

  /** Numbers that are not the job's may lie between those of these positions. */
  private TaskList.Run covering(int from, int to) {
    return new TaskList.Run(job.spec().taskAt(from), job.spec().taskAt(to - 1));
  }

  /**
   * Ranges that cover the tasks that will never succeed: once the job has ended, all that have not.
   */
  public TaskList unsuccessful() {
    List<TaskList.Run> runs = new ArrayList<>();
    if (unsuccessful != null) {
      unsuccessful.runs().forEach(run -> runs.add(covering(run.first(), run.last() + 1)));
    }
    if (job.hasEnded() && succeeded < total) {
      unfinished.keySet().forEach(task -> runs.add(new TaskList.Run(task, task)));
      unbegun().forEach(runs::add);
    }
    return TaskList.ofRuns(runs);
  }

  /** Ranges that cover the tasks that wait, and of the others only {@link #unsuccessful} ones. */
  public TaskList unstarted() {
    if (waiting() == 0) {
      return TaskList.NONE;
    }
    return TaskList.ofRuns(
        Stream.concat(
                unfinished.values().stream()
                    .filter(task -> task.attempt() == null)
                    .map(task -> new TaskList.Run(task.index(), task.index())),
                unbegun())
            .toList());
  }

  private Stream<TaskList.Run> unbegun() {
    return IntStream.range(0, begun.length)
        .filter(this::hasUnbegun)
        .mapToObj(group -> covering(nextPosition(group), job.spec().firstPosition(group + 1)));
  }

  /** A job that was under way in an earlier version has only a count of its failures. */
  public boolean knowsWhichFailed() {
    return job.lifecycle().parksEndedTasks()
        || failed + cancelled <= (unsuccessful == null ? 0 : unsuccessful.size());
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

  /** The nodes on which the tasks last failed that would start next for this group. */
  public Set<String> lastFailedOn(int group) {
    ActiveTask next = firstReady(group);
    return ready.isEmpty()
        ? Set.of()
        : (job.startsAsOne() ? ready.values().stream() : Stream.ofNullable(next))
            .map(ActiveTask::failedOn)
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
  }

  /** Whether any task of the group is left to start, at once or later. */
  public boolean hasWaiting(int group) {
    return hasUnbegun(group)
        || firstReady(group) != null
        || unfinished.values().stream()
            .anyMatch(
                task ->
                    task.group() == group
                        && (task.state() == ActiveTask.State.DELAYED
                            || task.state() == ActiveTask.State.AWAITING));
  }

  public boolean hasAnyDelayed() {
    return delayed > 0;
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
    return (hasUnbegun(group)
            && (job.awaited().taskByTask().isEmpty() || !job.awaited().holds(nextNumber(group))))
        || firstReady(group) != null;
  }

  private boolean hasUnbegun(int group) {
    return begun[group] < sizes[group];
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
      case TAKEN, AWAITING, PARKED -> {}
      case DELAYED -> delayed += sign;
      case READY ->
          ready.compute(place(task.group(), task.index()), (_, _) -> sign > 0 ? task : null);
      case CLAIMED -> claimed += sign;
      case RUNNING -> running += sign;
      case FINISHED -> finish(task);
    }
  }

  private void finish(ActiveTask task) {
    unfinished.remove(task.index());
    if (task.hasSucceeded() && !job.lifecycle().parksEndedTasks()) {
      job.followers().noteSuccess(task.index());
    } else if (job.lifecycle().ownsTasks()) {
      int position = job.spec().positionOf(task.index());
      markUnsuccessful(position, position + 1);
    }
  }

  public void countCancelled() {
    cancelled++;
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
    failed += markUnsuccessful(nextPosition(group), job.spec().firstPosition(group + 1));
    begun[group] = sizes[group];
  }

  TaskCounts counts() {
    int rest = total - running - succeeded - failed - waiting();
    int parked = job.lifecycle().parksEndedTasks() && !job.isCancelled() ? rest : 0;
    return new TaskCounts(waiting(), running + parked, succeeded, failed, rest - parked);
  }

  List<Integer> begun() {
    return Arrays.stream(begun).boxed().toList();
  }

  Unsuccessful save(Consumer<Event> rows) {
    return unsuccessful == null
        ? Unsuccessful.NONE
        : new Unsuccessful(
            cancelled,
            unsuccessful.save(
                (block, positions) ->
                    rows.accept(new Event.UnsuccessfulSaved(job.id(), block, positions))));
  }

  void restore(JobProgress progress) {
    cancelled = progress.unsuccessful().cancelled();
    unsuccessful =
        progress.unsuccessful().blocks().isEmpty()
            ? null
            : new PositionSet(progress.unsuccessful().blocks());
    Arrays.setAll(begun, progress.nextTasks()::get);
    succeeded = progress.succeeded();
    failed = progress.failed();
  }
}
