package dev.candor.server.routes;

import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobNaming;
import dev.candor.model.text.Message;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Call;
import dev.candor.server.http.Pages;
import dev.candor.server.http.Query;
import dev.candor.server.http.Route;
import dev.candor.server.intake.Cost;
import dev.candor.server.loop.Commands;
import dev.candor.store.StoredAttempt;
import java.util.List;
import java.util.Map;

/** The attempts of jobs. */
record AttemptRoutes(Services services, JobLookup jobs) {
  private static final int MOST_JOBS = 500;

  List<Route> routes() {
    return List.of(
        Route.get("/v1/jobs/{id}/attempts", READERS, this::list, "task", "after", "limit", "cursor")
            .costing(Cost.LIST),
        Route.get("/v1/attempts", READERS, this::ofJobs, "jobs", "running", "limit", "cursor")
            .costing(Cost.LIST));
  }

  /** It knows no owner, so it gives what everyone may see. */
  private void ofJobs(Call call) {
    Query query = call.query();
    List<Long> ids =
        query
            .get("jobs", AttemptRoutes::ids)
            .orElseThrow(() -> new ApiFailure(400, "jobs: name at least one"));
    int limit = query.limit(1_000);
    call.reply(
        Pages.of(
            services
                .store()
                .attemptsOf(
                    ids,
                    query.isSet("running"),
                    query.cursor(1).map(List::getFirst).orElse(0L),
                    limit + 1),
            limit,
            row -> Long.toString(row.sequence()),
            rows -> views(rows, false, call.caller().naming())));
  }

  private static List<Long> ids(String text) {
    List<String> words = List.of(text.split(",", -1));
    if (words.size() > MOST_JOBS || !words.stream().allMatch(JobLookup::isId)) {
      throw new IllegalArgumentException(
          "must be at most " + MOST_JOBS + " job ids, separated by commas");
    }
    return words.stream().map(Long::valueOf).toList();
  }

  private void list(Call call) {
    Job job = jobs.status(JobLookup.id(call)).job();
    Query query = call.query();
    int limit = query.limit(1_000);
    long after =
        Math.max(
            query.cursor(1).map(List::getFirst).orElse(0L),
            query.get("after", text -> sequence(job, AttemptId.parse(text))).orElse(0L));
    boolean owner = call.caller().owns(job);
    call.reply(
        Pages.of(
            services
                .store()
                .attempts(job.id(), JobLookup.task(job, query).orElse(null), after, limit + 1),
            limit,
            row -> Long.toString(row.sequence()),
            rows -> views(rows, owner, call.caller().naming())));
  }

  private List<AttemptView> views(List<StoredAttempt> rows, boolean owner, JobNaming naming) {
    List<AttemptId> running =
        rows.stream().filter(row -> row.outcome() == null).map(row -> row.attempt().id()).toList();
    Map<AttemptId, Usage> live =
        running.isEmpty() ? Map.of() : services.loop().ask(Commands.usage(running));
    return rows.stream()
        .map(
            row ->
                Views.attempt(
                    row, live.getOrDefault(row.attempt().id(), Usage.UNMEASURED), owner, naming))
        .toList();
  }

  private long sequence(Job job, AttemptId id) {
    return services
        .store()
        .attempt(job.id(), id.task(), id.number())
        .filter(stored -> stored.attempt().id().equals(id))
        .orElseThrow(
            () ->
                new ApiFailure(
                    400, Message.format("after: %s has no attempt %s", Message.job(job.id()), id)))
        .sequence();
  }
}
