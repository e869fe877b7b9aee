package dev.candor.scheduler.control;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobState;
import dev.candor.model.state.EndedJob;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Message;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.Awaited;
import dev.candor.scheduler.jobs.Followers;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Carries one change of a job on to the jobs that depend on it. It works through a queue and does
 * not recurse, since a chain of dependencies may be very long.
 */
final class Aftermath {
  private final Cluster cluster;
  private final JobControl control;
  private final Deque<ActiveJob> changed = new ArrayDeque<>(1);

  Aftermath(Cluster cluster, JobControl control) {
    this.cluster = cluster;
    this.control = control;
  }

  /** Comes before any job of a file is doomed, since one that is met may be enough. */
  void meetPast(ActiveJob job, Map<Long, EndedJob> ended) {
    for (Dependency dependency : job.job().dependencies()) {
      EndedJob past = past(Long.parseLong(dependency.job()), ended);
      if (past != null
          && dependency.condition() != Dependency.Condition.EACH
          && lets(past, dependency, job)) {
        cluster.jobs().prerequisites().meet(job, dependency, past.startOrEnd(), cluster.now());
      }
    }
  }

  private @Nullable EndedJob past(long id, Map<Long, EndedJob> ended) {
    return cluster.job(id).isPresent()
        ? null
        : cluster.jobs().justEnded(id, cluster.now()).orElse(ended.get(id));
  }

  private static boolean lets(EndedJob past, Dependency dependency, ActiveJob job) {
    return past.lets(dependency, job.spec().options(), TaskList.NONE);
  }

  /** Applies what had become of a new job's dependencies before it came. */
  void arrived(ActiveJob job, Map<Long, EndedJob> ended) {
    for (Dependency dependency : job.job().dependencies()) {
      if (job.hasEnded()) {
        break;
      }
      long id = Long.parseLong(dependency.job());
      ActiveJob live = cluster.job(id).orElse(null);
      EndedJob past = past(id, ended);
      if (past != null && dependency.condition() == Dependency.Condition.EACH) {
        doomTasks(job, id, Message.job(id), past.unsuccessful());
      } else if (past != null) {
        apply(job, dependency, Message.job(id), past);
      } else if (live != null && dependency.condition() == Dependency.Condition.EACH) {
        doomTasks(job, id, live.mention(), live.tasks().unsuccessful());
        follow(job, List.of());
      } else if (live != null && Awaited.isDecided(dependency, live)) {
        apply(job, dependency, live);
      }
    }
    drain();
  }

  void review(ActiveJob job) {
    changed.add(job);
    drain();
  }

  private void drain() {
    for (ActiveJob job = changed.poll(); job != null; job = changed.poll()) {
      if (job.hasEnded()) {
        continue;
      }
      if (job.isAtMaxFailures() && isUnderWay(job) && !job.lifecycle().stopsAsOne()) {
        control.beginCancel(job, maxFailures(job));
      }
      cluster.changed(job);
      if (isUnderWay(job)) {
        passOnNews(job);
      } else {
        end(job);
      }
    }
  }

  private static boolean isUnderWay(ActiveJob job) {
    return job.tasks().running() > 0 || job.tasks().waiting() > 0;
  }

  private static JobCause maxFailures(ActiveJob job) {
    JobCause first = requireNonNull(job.failure());
    return new JobCause(
        "it reached its max_failures of %s, so its other tasks were cancelled; the first failure: %s"
            .formatted(job.spec().options().maxFailures(), first.message()),
        Objects.requireNonNullElse(first.termination(), Termination.FAILED),
        first.byJob());
  }

  private void passOnNews(ActiveJob job) {
    Followers.News news = job.followers().takeNews();
    if (news != null) {
      for (ActiveJob follower : news.concerned()) {
        if (!follower.hasEnded()) {
          follower.awaited().takeDecided(job).stream()
              .sorted(metFirst(dependency -> Awaited.isMet(dependency, job)))
              .forEach(dependency -> apply(follower, dependency, job));
          cluster.changed(follower);
        }
      }
      TaskList unsuccessful = TaskList.ofRuns(news.unsuccessful());
      for (ActiveJob follower : job.followers().taskByTask()) {
        if (!follower.hasEnded()) {
          doomTasks(follower, job.id(), job.mention(), unsuccessful);
          follow(
              follower,
              news.succeeded().stream()
                  .flatMap(task -> follower.tasks().find(task).stream())
                  .toList());
        }
      }
    }
  }

  private void end(ActiveJob job) {
    cluster.leave(job);
    cluster.emit(new Event.JobEnded(job.status(null, cluster.now())));
    if (job.followers().all().isEmpty()) {
      return;
    }
    EndedJob past = job.asEnded(cluster.now());
    for (ActiveJob follower : job.followers().all()) {
      if (follower.hasEnded()) {
        continue;
      }
      boolean taskByTask = follower.awaited().taskByTask().contains(job);
      follower.awaited().takeDecided(job).stream()
          .sorted(metFirst(dependency -> lets(past, dependency, follower)))
          .forEach(dependency -> apply(follower, dependency, job.mention(), past));
      if (taskByTask) {
        doomTasks(follower, job.id(), job.mention(), past.unsuccessful());
        follow(follower, List.copyOf(follower.tasks().unfinished()));
      }
      cluster.changed(follower);
    }
  }

  /** Where one is enough, an unmet one must not doom the job while a met one is still to come. */
  private static Comparator<Dependency> metFirst(Predicate<Dependency> met) {
    return Comparator.comparing(met.negate()::test);
  }

  private void apply(ActiveJob job, Dependency dependency, Message other, EndedJob past) {
    if (lets(past, dependency, job)) {
      cluster.jobs().prerequisites().meet(job, dependency, past.startOrEnd(), cluster.now());
    } else {
      doom(
          job,
          dependency,
          dependency.task() == null
              ? failureOfJob(dependency.condition(), other, past)
              : failureOfTask(dependency, other));
    }
  }

  private void apply(ActiveJob job, Dependency dependency, ActiveJob live) {
    if (Awaited.isMet(dependency, live)) {
      cluster.jobs().prerequisites().meet(job, dependency, live, cluster.now());
    } else {
      doom(job, dependency, failureOfTask(dependency, live.mention()));
    }
  }

  private void doom(ActiveJob job, Dependency unmet, String cause) {
    boolean any = job.spec().options().anyDependency();
    if (any && (job.awaited().freeAt() != null || job.awaited().holdsAllTasks())) {
      return;
    }
    String message = any ? "none of its dependencies can be met; " + cause : cause;
    if (control.beginCancel(job, new JobCause(message, null, Long.valueOf(unmet.job())))) {
      changed.add(job);
    }
  }

  private static String failureOfTask(Dependency dependency, Message other) {
    return (dependency.condition() == Dependency.Condition.FAILURE
            ? "it was to follow a failure of task %s of %s, which succeeded"
            : "it depends on task %s of %s, which did not succeed")
        .formatted(dependency.task(), other);
  }

  private static String failureOfJob(Dependency.Condition condition, Message other, EndedJob past) {
    String end = past.state() == JobState.CANCELLED ? "was cancelled" : past.state().code();
    return switch (condition) {
      case FAILURE -> "it was to follow a failure of %s, which %s".formatted(other, end);
      case START ->
          "it was to follow the start of %s, which %s before it started".formatted(other, end);
      case SUCCESS, END, EACH -> "it depends on %s, which %s".formatted(other, end);
    };
  }

  private void doomTasks(ActiveJob job, long id, Message other, TaskList ranges) {
    String message =
        "some tasks were cancelled, because the tasks with the same numbers in %s did not succeed"
            .formatted(other);
    if (!ranges.isEmpty() && new TaskControl(cluster, control).beginCancel(job, ranges, message)) {
      job.noteFailure(new JobCause(message, Termination.CANCELLED, id));
      changed.add(job);
    }
  }

  /**
   * Frees those of these tasks that nothing holds any more, and looks past the next that are held.
   */
  private void follow(ActiveJob job, List<ActiveTask> tasks) {
    tasks.stream()
        .filter(task -> task.state() == ActiveTask.State.AWAITING)
        .forEach(task -> cluster.jobs().requeue(task, cluster.now()));
    job.tasks().setAsideHeld().forEach(cluster.outbox()::saveLater);
    cluster.changed(job);
  }
}
