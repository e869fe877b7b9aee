package dev.candor.server.loop;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.history.ChangeView;
import dev.candor.model.history.JobAction;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobStatus;
import dev.candor.model.protocol.Launch;
import dev.candor.model.task.TaskList;
import dev.candor.model.task.TaskSignal;
import dev.candor.scheduler.Scheduler;
import dev.candor.server.backlog.JobFootprint;
import dev.candor.store.Write;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What can be done to a live job. A reply is empty if the job is not live after the pass. */
public final class JobCommands {
  private JobCommands() {}

  /** A running attempt, and all that its node needs to begin a step in it. */
  public record StepTarget(
      Attempt attempt, Launch launch, @Nullable Inheritance inheritance, boolean isPod) {}

  /** The attempts that are to get a signal. */
  public record SignalTargets(List<Attempt> onAgents, List<Attempt> pods) {}

  public static Command<Optional<JobStatus>> cancel(long job, String by) {
    return act(
        job,
        by,
        "cancelled",
        JobAction.Kind.CANCEL,
        null,
        (scheduler, now) -> scheduler.cancel(job, by, now));
  }

  /** For an interactive job. */
  public static Command<Optional<JobStatus>> abandon(long job) {
    return act(
        job,
        "the loss of its client",
        "cancelled",
        JobAction.Kind.CANCEL,
        null,
        (scheduler, now) -> scheduler.cancel(job, JobCause.of("its client had gone"), now));
  }

  public static Command<Optional<JobStatus>> cancelTasks(long job, TaskList tasks, String by) {
    return act(
        job,
        by,
        "cancelled" + inPart(tasks),
        JobAction.Kind.CANCEL,
        tasks,
        (scheduler, now) -> scheduler.cancelTasks(job, tasks, by, now));
  }

  public static Command<Optional<JobStatus>> hold(long job, String by) {
    return act(
        job,
        by,
        "held",
        JobAction.Kind.HOLD,
        null,
        (scheduler, now) -> scheduler.hold(job, by, now));
  }

  public static Command<Optional<JobStatus>> release(long job, String by, boolean admin) {
    return act(
        job,
        by,
        "released",
        JobAction.Kind.RELEASE,
        null,
        (scheduler, now) -> scheduler.release(job, admin, now));
  }

  /** A replay learns of it from the attempts' ends. */
  public static Command<Optional<JobStatus>> requeue(
      long job, @Nullable TaskList tasks, String by) {
    return act(
        job,
        by,
        "requeued" + inPart(tasks),
        null,
        null,
        (scheduler, now) -> scheduler.requeue(job, tasks, by, now));
  }

  private static String inPart(@Nullable TaskList tasks) {
    return tasks == null ? "" : " in " + tasks.words();
  }

  /** Notes the signal, for the caller to send. */
  public static Command<SignalTargets> signal(
      long job, @Nullable TaskList tasks, TaskSignal signal, String by) {
    return (cluster, now) -> {
      List<Attempt> attempts = cluster.scheduler().inspect(now).running(job, tasks);
      attempts.forEach(attempt -> cluster.agents().checkSteerable(attempt, now));
      if (!attempts.isEmpty()) {
        cluster.note(now, by, ChangeView.Subject.JOB, job, "sent SIG" + signal + inPart(tasks));
      }
      Map<Boolean, List<Attempt>> isPod =
          attempts.stream()
              .collect(Collectors.partitioningBy(attempt -> cluster.agents().isPod(attempt, now)));
      return _ ->
          new SignalTargets(requireNonNull(isPod.get(false)), requireNonNull(isPod.get(true)));
    };
  }

  /** Replies with the task's attempt, or with null that of the first task that runs. */
  public static Command<Optional<StepTarget>> stepTarget(long job, @Nullable Integer task) {
    return (cluster, now) ->
        inspector ->
            inspector
                .attemptOf(job, task)
                .map(
                    attempt -> {
                      cluster.agents().checkSteerable(attempt, now);
                      Launch launch = inspector.launch(attempt.id()).orElseThrow();
                      String id = launch.submitter().inheritance();
                      return new StepTarget(
                          attempt,
                          launch,
                          id == null ? null : cluster.inheritances().get(id),
                          cluster.agents().isPod(attempt, now));
                    });
  }

  public static Command<SubmittedJobs> update(
      long job, JobChange change, String by, boolean admin) {
    return (cluster, now) -> {
      Scheduler scheduler = cluster.scheduler();
      Job old = scheduler.liveJob(job).orElse(null);
      if (old != null) {
        if (change.nodeSelector() != null) {
          cluster
              .backlog()
              .check(
                  old.user(), JobFootprint.of(change.nodeSelector()) * old.spec().groups().size());
        }
        boolean runs = scheduler.inspect(now).attemptOf(job, null).isPresent();
        if (runs && change.timeLimit() != null && change.suitsRunningTasks()) {
          scheduler
              .inspect(now)
              .running(job, null)
              .forEach(attempt -> cluster.agents().checkSteerable(attempt, now));
        }
        scheduler.update(job, change, by, admin, now);
        cluster.write(
            runs
                ? new Write.Acted(
                    job, now, JobAction.Kind.ADJUST, null, JobAction.Terms.of(old.spec()))
                : new Write.Acted(job, now, JobAction.Kind.UPDATE));
        cluster.note(now, by, ChangeView.Subject.JOB, job, "changed");
        cluster.backlog().replace(old, scheduler.liveJob(job).orElseThrow());
      }
      return inspector -> SubmittedJobs.of(List.of(job), inspector);
    };
  }

  private static Command<Optional<JobStatus>> act(
      long job,
      String by,
      String words,
      JobAction.@Nullable Kind kind,
      @Nullable TaskList tasks,
      ObjLongConsumer<Scheduler> action) {
    return (cluster, now) -> {
      boolean live = cluster.scheduler().liveJob(job).isPresent();
      action.accept(cluster.scheduler(), now);
      if (live) {
        if (kind != null) {
          cluster.write(new Write.Acted(job, now, kind, tasks, null));
        }
        cluster.note(now, by, ChangeView.Subject.JOB, job, words);
      }
      return inspector -> inspector.status(job);
    };
  }
}
