package dev.candor.server.routes;

import static java.util.Objects.requireNonNull;

import dev.candor.model.event.Event;
import dev.candor.model.job.JobStatus;
import dev.candor.server.loop.Observer;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Wakes the requests that wait for a job to end. */
public final class JobEndWaiters implements Observer {
  private final Map<Long, Set<CountDownLatch>> waiters = new HashMap<>();

  /** Reads the job's status, and if it has not ended, again once it has or the time is up. */
  JobStatus await(long job, Duration longest, Supplier<JobStatus> status, Runnable beforeWaiting) {
    CountDownLatch ended = new CountDownLatch(1);
    add(job, ended); // Before the first reading, so that no end falls between the two.
    try {
      JobStatus first = status.get();
      if (first.state().hasEnded()) {
        return first;
      }
      beforeWaiting.run();
      boolean _ = ended.await(longest.toMillis(), TimeUnit.MILLISECONDS);
      return status.get();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new Unavailable("the server is stopping; try again");
    } finally {
      remove(job, ended);
    }
  }

  private synchronized void add(long job, CountDownLatch waiter) {
    waiters.computeIfAbsent(job, _ -> new HashSet<>()).add(waiter);
  }

  private synchronized void remove(long job, CountDownLatch waiter) {
    Set<CountDownLatch> others = requireNonNull(waiters.get(job));
    others.remove(waiter);
    if (others.isEmpty()) {
      waiters.remove(job);
    }
  }

  @Override
  public void loaded(Loaded loaded, long now) {}

  /** From now on a job may end without this server's hearing of it. */
  @Override
  public synchronized void dropped(long now) {
    waiters.values().forEach(some -> some.forEach(CountDownLatch::countDown));
  }

  @Override
  public synchronized void committed(List<Event> events, List<Write> writes) {
    for (Event event : events) {
      if (event instanceof Event.JobEnded(JobStatus status)) {
        waiters.getOrDefault(status.job().id(), Set.of()).forEach(CountDownLatch::countDown);
      }
    }
  }
}
