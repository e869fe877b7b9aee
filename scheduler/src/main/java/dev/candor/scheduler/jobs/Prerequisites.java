package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.Dependency;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Ties jobs to those that they depend on, and lets them go when enough is met. */
public final class Prerequisites {
  /** A job that has started, or one of whose tasks has, and one that may wait for that. */
  private record Start(ActiveJob job, ActiveJob follower) {}

  private final Deque<Start> starts = new ArrayDeque<>();

  /** Those that wait out a delay. */
  private final NavigableSet<ActiveJob> postponed =
      new TreeSet<>(
          Comparator.comparingLong(Prerequisites::freeAt).thenComparingLong(ActiveJob::id));

  void link(ActiveJob job, Dependency dependency, ActiveJob other, long now) {
    if (!Awaited.isDecided(dependency, other)) {
      job.await(other, dependency);
    } else if (Awaited.isMet(dependency, other)) {
      meet(job, dependency, other, now);
    }
  }

  /** The other job is live. */
  public void meet(ActiveJob job, Dependency dependency, ActiveJob other, long now) {
    meet(job, dependency, other.hasStarted() ? other.startedAt() : now, now);
  }

  /** A delay counts from {@code since}. */
  public void meet(ActiveJob job, Dependency dependency, long since, long now) {
    boolean any = job.spec().options().anyDependency();
    long delay = dependency.delayMillis();
    if (any || delay > 0) {
      long at = delay > 0 ? since + delay : now;
      Long before = job.awaited().freeAt();
      forget(job);
      job.awaited()
          .setFreeAt(before == null ? at : any ? Math.min(before, at) : Math.max(before, at));
      settle(job, now);
    }
  }

  /** Lets the job go, or notes when to. */
  void settle(ActiveJob job, long now) {
    if (job.awaited().freeAt() == null) {
      return;
    }
    if (freeAt(job) > now && !job.wasEverReady()) {
      job.awaited().setPostponed(true);
      postponed.add(job);
    } else if (job.spec().options().anyDependency()) {
      job.awaited().dropOpen();
    }
  }

  void forget(ActiveJob job) {
    if (job.awaited().isPostponed()) {
      postponed.remove(job);
      job.awaited().setPostponed(false);
    }
  }

  private static long freeAt(ActiveJob job) {
    return requireNonNull(job.awaited().freeAt());
  }

  public long nextEndOfDelay() {
    return postponed.isEmpty() ? ActiveAttempt.NEVER : freeAt(postponed.first());
  }

  /** Ends the delay that ends first, and gives its job. */
  public ActiveJob endNextDelay(long now) {
    ActiveJob job = postponed.first();
    forget(job);
    settle(job, now);
    return job;
  }

  public void noteStart(ActiveJob job, long now) {
    if (!job.hasStarted()) {
      job.followers().all().forEach(follower -> starts.add(new Start(job, follower)));
    }
    job.noteStart(now);
  }

  public void noteStart(ActiveTask task) {
    task.job()
        .followers()
        .ofTask(task.index())
        .forEach(follower -> starts.add(new Start(task.job(), follower)));
  }

  /** Meets what waited for the starts since the last call, and tells whose wait that changed. */
  public void passOnStarts(long now, Consumer<ActiveJob> changed) {
    for (Start start = starts.poll(); start != null; start = starts.poll()) {
      if (start.follower.hasEnded()) {
        continue;
      }
      for (Dependency dependency : start.follower.awaited().takeDecided(start.job)) {
        meet(start.follower, dependency, start.job, now);
        changed.accept(start.follower);
      }
    }
  }
}
