package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.Dependency;
import dev.candor.model.state.EndedJob;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The live jobs, who depends on whom, and which tasks wait out a retry delay. */
public final class Jobs {
  private final Map<Long, ActiveJob> live = new LinkedHashMap<>();

  private final NavigableSet<ActiveJob> early =
      new TreeSet<>(Comparator.comparingLong(Jobs::notBefore).thenComparingLong(ActiveJob::id));

  private final Prerequisites prerequisites = new Prerequisites();

  private final NavigableSet<ActiveTask> delayed =
      new TreeSet<>(
          Comparator.comparingLong(ActiveTask::readyAt)
              .thenComparingLong(task -> task.job().id())
              .thenComparingInt(ActiveTask::index));

  /** The caller learns of these ends only from the next pass, and a new job may depend on one. */
  private Map<Long, ActiveJob> justEnded = new HashMap<>();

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
    skipIds(job.job().lastId());
  }

  public void remove(ActiveJob job) {
    job.end();
    live.remove(job.id());
    justEnded.put(job.id(), job);
    prerequisites.forget(job);
    if (job.isEarly()) {
      early.remove(job);
    }
  }

  /** A job that ended since the last pass. */
  public Optional<EndedJob> justEnded(long id, long now) {
    return Optional.ofNullable(justEnded.get(id)).map(job -> job.asEnded(now));
  }

  public void forgetEnded() {
    // A new map, since clear() would walk the table of the largest batch ever.
    justEnded = new HashMap<>();
  }

  /** Makes the job wait for its {@code not_before}, and for the live jobs that it depends on. */
  public void link(ActiveJob job, long now) {
    if (job.spec().options().notBefore() != null && !job.wasEverReady()) {
      job.setEarly(true);
      early.add(job);
    }
    for (Dependency dependency :
        job.job().after().isEmpty() ? List.<Dependency>of() : job.job().dependencies()) {
      ActiveJob other = live.get(Long.valueOf(dependency.job()));
      if (other != null) {
        prerequisites.link(job, dependency, other, now);
      }
    }
    prerequisites.settle(job, now);
  }

  private static long notBefore(ActiveJob job) {
    return requireNonNull(job.spec().options().notBefore()).toEpochMilli();
  }

  /** On the wall clock. */
  public long nextNotBefore() {
    return early.isEmpty() ? ActiveAttempt.NEVER : notBefore(early.first());
  }

  /** Lets the job go whose {@code not_before} is the first. */
  public ActiveJob admitEarliest() {
    ActiveJob job = early.removeFirst();
    job.setEarly(false);
    return job;
  }

  public Prerequisites prerequisites() {
    return prerequisites;
  }

  /** The job, and then the live ones that it waits for, directly or not, the nearest first. */
  public List<ActiveJob> withDependencies(ActiveJob job, int most) {
    List<ActiveJob> found = new ArrayList<>(List.of(job));
    Set<Long> seen = new HashSet<>();
    for (int i = 0; i < found.size() && found.size() < most; i++) {
      found
          .get(i)
          .awaited()
          .ids()
          .filter(seen::add)
          .limit(most - (long) found.size())
          .forEach(id -> found.add(find(id).orElseThrow()));
    }
    return found;
  }

  /** Puts a task back in line, at once or when its delay or its counterpart is over. */
  public void requeue(ActiveTask task, long now) {
    if (task.attempts() == 0 && task.job().awaited().holds(task.index())) {
      task.moveTo(ActiveTask.State.AWAITING);
    } else if (task.readyAt() > now) {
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
