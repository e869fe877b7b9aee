package dev.candor.server.routes;

import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Message;
import dev.candor.server.access.Caller;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Pages;
import dev.candor.server.http.Query;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.steps.StepSocket;
import io.javalin.http.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** A job's steps: their history, and leave to open one. */
record StepRoutes(Services services, JobLookup jobs) {
  List<Route> routes() {
    return List.of(
        Route.get(StepSocket.PATH, Route.Access.READERS, this::list, "limit", "cursor")
            .costing(Cost.LIST));
  }

  /** Comes before the upgrade, so that a refusal is an answer like any other. */
  void permit(Context context, Caller caller, BooleanSupplier tokenHolds) {
    Query query = Query.of(context, "task");
    services
        .intake()
        .whileOpen(
            caller.user(),
            0,
            () -> {
              JobStatus status =
                  jobs.owned(
                      JobLookup.id(context.pathParam("id"), caller), caller, "open a step in");
              if (!caller.mayEnter(status.job())) {
                throw new ApiFailure(
                    403,
                    Message.format(
                        "%s has an admin's rights, so only an admin may open a step in it",
                        Message.job(status.job().id())));
              }
              if (status.state().hasEnded()) {
                throw JobLookup.alreadyEnded(status);
              }
              context.attribute(
                  StepSocket.PERMIT,
                  new StepSocket.Permit(
                      caller,
                      status.job(),
                      JobLookup.task(status.job(), query).orElse(null),
                      tokenHolds));
            });
  }

  private void list(Call call) {
    Job job = jobs.status(JobLookup.id(call)).job();
    int limit = call.query().limit(1_000);
    // First, since a step leaves these only once its end is stored.
    Set<String> open = services.steps().openIn(job.id());
    Instant asked = services.clock().instant();
    call.reply(
        Pages.of(
            services
                .store()
                .steps(job.id(), call.query().cursor(1).map(List::getFirst).orElse(0L), limit + 1),
            limit,
            row -> row.getKey().toString(),
            rows ->
                rows.stream()
                    .map(Map.Entry::getValue)
                    .map(
                        step ->
                            step.endedAt() == null
                                    && !open.contains(step.id())
                                    && step.startedAt().isBefore(asked)
                                ? step.ended(
                                    null,
                                    StepMessage.Ended.because("it ended when its server went away"))
                                : step)
                    .map(step -> call.caller().owns(job) ? step : step.forOthers())
                    .toList()));
  }
}
