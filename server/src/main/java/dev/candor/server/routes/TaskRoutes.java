package dev.candor.server.routes;

import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.model.attempt.Usage;
import dev.candor.model.attempt.UseSample;
import dev.candor.model.history.UseView;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.task.TaskList;
import dev.candor.model.task.WaitingTasks;
import dev.candor.server.http.Call;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.Commands;
import dev.candor.server.usage.TasksReport;
import dev.candor.store.StoredAttempt;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Where the tasks of a job stand, and what one of them has used. */
record TaskRoutes(Services services, JobLookup jobs) {
  List<Route> routes() {
    return List.of(
        Route.get("/v1/jobs/{id}/waiting", READERS, this::waiting).costing(Cost.LIST),
        Route.get("/v1/jobs/{id}/tasks", READERS, this::tasks).costing(Cost.LIST),
        Route.get("/v1/jobs/{id}/use", READERS, this::use, "task", "attempt"));
  }

  private void waiting(Call call) {
    TaskList tasks = waitingTasks(job(call));
    call.reply(new WaitingTasks(tasks.isEmpty() ? null : tasks.toString()));
  }

  private void tasks(Call call) {
    JobStatus status = jobs.status(JobLookup.id(call));
    Job job = status.job();
    TasksReport report =
        new TasksReport(status, waitingTasks(job), services.loop().ask(Commands.overdue(job.id())));
    services.store().latestAttempts(job.id(), report::add);
    call.reply(
        report.view(
            latest ->
                Views.attempt(
                    jobs.attempt(job, latest.task(), latest.number()),
                    Usage.UNMEASURED,
                    call.caller().owns(job),
                    call.caller().naming())));
  }

  private void use(Call call) {
    StoredAttempt stored = jobs.attempt(job(call), call.query());
    // The loop comes first: if the attempt has ended by its reply, the store has all of it.
    Map<Long, List<UseSample>> live =
        services.loop().ask(Commands.useSamples(stored.attempt().id()));
    SortedMap<Long, List<UseSample>> parts =
        new TreeMap<>(services.store().useSamples(stored.attempt().id()));
    parts.putAll(live);
    call.reply(
        UseView.of(
            stored.attempt(),
            stored.endedAt() == null,
            parts.values().stream().flatMap(List::stream).toList()));
  }

  private Job job(Call call) {
    return jobs.status(JobLookup.id(call)).job();
  }

  private TaskList waitingTasks(Job job) {
    return services.loop().ask(Commands.read(inspector -> inspector.waitingTasks(job.id()))).get();
  }
}
