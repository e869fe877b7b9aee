package dev.candor.scheduler.jobs;

import dev.candor.model.job.JobState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The live jobs, who depends on whom, and which tasks wait out a retry delay. */
public final class Jobs {
  private final Map<Long, ActiveJob> live = new LinkedHashMap<>();

  /** By the id of the job that they wait for. */
  private final Map<Long, List<ActiveJob>> dependents = new HashMap<>();

  private final NavigableSet<ActiveTask> delayed =
      new TreeSet<>(
          Comparator.comparingLong(ActiveTask::readyAt)
              .thenComparingLong(task -> task.job().id())
              .thenComparingInt(ActiveTask::index));

  /** The caller learns of these ends only from the next pass, and a new job may depend on one. */
  private Map<Long, JobState> justEnded = new HashMap<>();

  private long lastId;

  public Optional<ActiveJob> find(long id) {
    return Optional.ofNullable(live.get(id));
  }

  public Collection<ActiveJob> all() {
    return live.values();
  }

  public long lastId() {
    return lastId;
  }

  /** Gives later jobs ids above this one. */
  public void skipIds(long last) {
    lastId = Math.max(lastId, last);
  }

  public void add(ActiveJob job) {
    live.put(job.id(), job);
    skipIds(job.id());
  }

  public void remove(ActiveJob job) {
    job.end();
    live.remove(job.id());
    justEnded.put(job.id(), job.state());
  }

  /** The final state of a job that ended since the last pass. */
  public Optional<JobState> justEnded(long id) {
    return Optional.ofNullable(justEnded.get(id));
  }

  public void forgetEnded() {
    // A new map, since clear() would walk the table of the largest batch ever.
    justEnded = new HashMap<>();
  }

  /** Makes the job wait for those in its {@code after} that are live. */
  public void link(ActiveJob job) {
    for (long id : job.job().after()) {
      if (live.containsKey(id)) {
        job.await(id);
        dependents.computeIfAbsent(id, _ -> new ArrayList<>()).add(job);
      }
    }
  }

  /** Of a job that has ended. */
  public List<ActiveJob> takeDependents(ActiveJob job) {
    return Objects.requireNonNullElse(dependents.remove(job.id()), List.of());
  }

  /** The job, and then the live ones that it waits for, directly or not, the nearest first. */
  public List<ActiveJob> withDependencies(ActiveJob job, int most) {
    List<ActiveJob> found = new ArrayList<>(List.of(job));
    Set<Long> seen = new HashSet<>();
    for (int i = 0; i < found.size() && found.size() < most; i++) {
      found.get(i).awaitedJobs().stream()
          .filter(seen::add)
          .limit(most - (long) found.size())
          .forEach(id -> found.add(find(id).orElseThrow()));
    }
    return found;
  }

  /** Puts a task back in line, at once or when its delay is over. */
  public void requeue(ActiveTask task, long now) {
    if (task.readyAt() > now) {
      task.moveTo(ActiveTask.State.DELAYED);
      delayed.add(task);
    } else {
      task.moveTo(ActiveTask.State.READY);
    }
  }

  /** The end of the task's delay, if it has one, will not put it back in line. */
  public void cancelRetry(ActiveTask task) {
    delayed.remove(task);
  }

  public long nextRetry() {
    return delayed.isEmpty() ? ActiveAttempt.NEVER : delayed.first().readyAt();
  }

  /** Makes ready the task whose delay ends first, and gives its job. */
  public ActiveJob retryNext() {
    ActiveTask task = delayed.removeFirst();
    task.moveTo(ActiveTask.State.READY);
    return task.job();
  }
}
