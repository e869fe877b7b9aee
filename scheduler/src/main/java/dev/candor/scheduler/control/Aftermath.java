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
import dev.candor.scheduler.jobs.Followers;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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

  /** Applies what had become of a new job's dependencies before it came. */
  void arrived(ActiveJob job, Map<Long, EndedJob> ended) {
    for (Dependency dependency : job.job().dependencies()) {
      long id = Long.parseLong(dependency.job());
      ActiveJob live = cluster.job(id).orElse(null);

      EndedJob past =
          live != null || job.hasEnded()
              ? null
              : cluster.jobs().justEnded(id).orElse(ended.get(id));
      if (past != null) {
        apply(job, dependency.condition(), id, Message.job(id), past);
      } else if (live != null
          && dependency.condition() == Dependency.Condition.EACH
          && !job.hasEnded()) {
        doomTasks(job, id, live.mention(), live.tasks().unsuccessful());
        follow(job, List.of());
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
    EndedJob past = job.asEnded();
    for (ActiveJob follower : job.followers().all()) {
      if (follower.hasEnded()) {
        continue;
      }
      boolean taskByTask = follower.awaited().taskByTask().contains(job);
      follower
          .awaited()
          .ended(job)
          .forEach(condition -> apply(follower, condition, job.id(), job.mention(), past));
      if (taskByTask) {
        apply(follower, Dependency.Condition.EACH, job.id(), job.mention(), past);
        follow(follower, List.copyOf(follower.tasks().unfinished()));
      }
      cluster.changed(follower);
    }
  }

  private void apply(
      ActiveJob job, Dependency.Condition condition, long id, Message other, EndedJob past) {
    if (condition == Dependency.Condition.EACH) {
      doomTasks(job, id, other, past.unsuccessful());
    } else if (!past.lets(condition, job.spec().options(), TaskList.NONE)
        && control.beginCancel(job, new JobCause(doom(condition, other, past), null, id))) {
      changed.add(job);
    }
  }

  private static String doom(Dependency.Condition condition, Message other, EndedJob past) {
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
        "the tasks whose counterparts in %s did not succeed were cancelled".formatted(other);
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
