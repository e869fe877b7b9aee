package dev.candor.server.routes;

import dev.candor.model.job.Dependency;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.state.EndedJob;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Message;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import dev.candor.server.loop.Commands;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Submits some of a job's tasks again, as a new job in which they keep their numbers. */
record RetryRoute(Services services, JobLookup jobs, Submissions submissions) {
  /** Stdin is among a job's first. */
  private static final int STEPS_SEARCHED = 1_000;

  List<Route> routes() {
    return List.of(
        Route.post(
            "/v1/jobs/{id}/retry", Route.Access.USERS, this::retry, "task", "inherit", "force"));
  }

  private void retry(Call call) {
    JobStatus status = jobs.owned(JobLookup.id(call), call.caller(), "retry");
    Job job = status.job();
    if (job.spec().options().interactive() || !Lifecycle.of(job.spec()).ownsTasks()) {
      throw refusal(job, "is interactive or made of pods, and cannot run again by itself");
    }
    TaskList ranges = JobLookup.tasks(job, call.query());
    TaskList tasks = ranges == null ? unsuccessful(status) : chosen(status, ranges);
    boolean force = call.query().isSet("force");
    JobSpec spec = again(job, tasks, dependencies(status, tasks, force));
    if (!force && hadStdin(job)) {
      throw refusal(
          job,
          "was given input on stdin, which is not kept; run it again with that input, or add --force to retry it without");
    }
    boolean own = call.caller().user().equals(job.user());
    // An admin's variables must not reach another user's task.
    Inheritance inheritance =
        own && call.query().isSet("inherit")
            ? Inheritance.parse(call.body())
                .without((_, value) -> !spec.inheritsEnv() || services.tokens().knows(value))
            : null;
    if (inheritance == null && job.submitter().inheritance() != null && spec.inheritsEnv()) {
      throw refusal(
          job,
          "ran with the variables of %s's shell, which are not kept; only that user can supply them again"
              .formatted(job.user()));
    }
    Submitter submitter =
        own
            ? call.caller().submitter(job.submitter().folder())
            : job.submitter().withoutAdminRights().withInheritance(null);
    submissions.submit(
        call,
        "retry " + job.id() + " " + ranges + " " + force,
        new Submissions.Order(List.of(spec), submitter, inheritance, (_, _) -> 0, false));
  }

  private TaskList unsuccessful(JobStatus status) {
    Job job = status.job();
    if (!status.state().hasEnded()) {
      throw refusal(job, "has not ended; wait for that, or name tasks that have");
    }
    TaskList tasks = ended(status).unsuccessful();
    if (tasks.isEmpty()) {
      throw refusal(job, "has succeeded, so there is nothing to retry");
    }
    return tasks;
  }

  private TaskList chosen(JobStatus status, TaskList ranges) {
    Job job = status.job();
    TaskList tasks = job.spec().tasks().filter(ranges::contains);
    if (!job.spec().canRunOnly(tasks)) {
      throw refusal(job, "is a gang, which runs whole or not at all; retry the job");
    }
    services
        .loop()
        .ask(Commands.read(inspector -> inspector.firstUnfinished(job.id(), tasks)))
        .ifPresent(
            task -> {
              throw refusal(
                  job, "is not done with task " + task + "; cancel that first, or requeue it");
            });
    return tasks;
  }

  private EndedJob ended(JobStatus status) {
    return EndedJob.of(status, () -> services.store().succeededTasks(status.job().id()));
  }

  private boolean hadStdin(Job job) {
    return services.store().steps(job.id(), 0, STEPS_SEARCHED).stream()
        .anyMatch(step -> step.getValue().kind() == StepMessage.Kind.STDIN);
  }

  /** What it had waited for as a whole is past, if it ever started. */
  private List<Dependency> dependencies(JobStatus status, TaskList tasks, boolean force) {
    List<Dependency> kept = new ArrayList<>();
    Dependency unmet = null;
    for (Dependency dependency : status.job().dependencies()) {
      if (status.startedAt() != null && dependency.condition() != Dependency.Condition.EACH) {
        continue;
      }
      JobStatus other = jobs.status(Long.parseLong(dependency.job()));
      if (!other.state().hasEnded()
          || ended(other).lets(dependency, status.job().spec().options(), tasks)) {
        kept.add(dependency);
      } else {
        unmet = dependency;
      }
    }
    if (unmet != null
        && !force
        && (kept.isEmpty() || !status.job().spec().options().anyDependency())) {
      throw new ApiFailure(
          409,
          Message.format(
              "%s depends on %s under %s, which can no longer be met; once that work is done in another way, add --force to retry without it",
              Message.job(status.job().id()),
              Message.job(Long.parseLong(unmet.job())),
              unmet.condition().key()));
    }
    return kept;
  }

  private static JobSpec again(Job job, TaskList tasks, List<Dependency> dependencies) {
    JobSpec old = Objects.requireNonNullElse(job.asked(), job.spec());
    return new JobSpec(
        old.name(),
        job.queue(),
        old.groups(),
        dependencies,
        old.labels(),
        old.options()
            .with("hold", null)
            .with("only", tasks.size() == old.allTasks().size() ? null : tasks),
        null);
  }

  private static ApiFailure refusal(Job job, String rest) {
    return new ApiFailure(409, Message.join(Message.job(job.id()), " ", rest));
  }
}
