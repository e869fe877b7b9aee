package dev.candor.server.routes;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.server.access.Secrets;
import dev.candor.server.http.Call;
import dev.candor.server.http.KeyedLocks;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.SubmittedJobs;
import dev.candor.store.Submission;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Submits jobs, and under an idempotency key only once. */
final class Submissions {
  private final Services services;
  private final JobLookup jobs;

  /** A repeat waits for the first request's commit, and then finds its key in the store. */
  private final KeyedLocks<List<String>> keys = new KeyedLocks<>();

  /**
   * What is to be submitted.
   *
   * @param isList whether the answer is a page, even of one job
   */
  record Order(
      List<JobSpec> specs,
      Submitter submitter,
      @Nullable Inheritance inheritance,
      EndedDependencies.Lines lines,
      boolean isList) {}

  Submissions(Services services, JobLookup jobs) {
    this.services = services;
    this.jobs = jobs;
  }

  /** Answers the call. The text tells a repeat from another request under the same key. */
  void submit(Call call, String text, Order order) {
    String key = SubmitRoute.key(call.context());
    if (key == null) {
      reply(call, 201, order, submit(order, _ -> Optional.empty()));
    } else {
      keys.take(
          List.of(call.caller().user(), key),
          () -> submitOnce(call, order, key, Secrets.hash(text)));
    }
  }

  private void submitOnce(Call call, Order order, String key, String digest) {
    String user = call.caller().user();
    Submission earlier = services.store().submission(user, key).orElse(null);
    if (earlier == null) {
      reply(
          call,
          201,
          order,
          submit(order, ids -> Optional.of(new Submission(user, key, digest, ids))));
    } else if (earlier.digest().equals(digest)) {
      reply(
          call,
          200,
          order,
          services
              .loop()
              .ask(Commands.read(inspector -> SubmittedJobs.of(earlier.jobs(), inspector))));
    } else {
      throw SubmitRoute.keyReused();
    }
  }

  private SubmittedJobs submit(Order order, Function<List<Long>, Optional<Submission>> memo) {
    return new EndedDependencies(jobs, order.specs(), order.lines())
        .giveTo(
            ended ->
                services
                    .loop()
                    .ask(
                        Commands.submit(
                            order.specs(), order.submitter(), order.inheritance(), ended, memo)));
  }

  private void reply(Call call, int status, Order order, SubmittedJobs admission) {
    Map<Long, JobStatus> statuses = jobs.withEnded(admission.ids(), admission.live());
    List<JobView> views =
        admission.ids().stream()
            .map(
                id ->
                    Views.job(
                        requireNonNull(statuses.get(id)),
                        call.caller(),
                        admission.warnings().getOrDefault(id, List.of())))
            .toList();
    if (order.isList()) {
      call.reply(status, new Page<>(views, null));
    } else {
      call.context().header("Location", "/v1/jobs/" + views.getFirst().id());
      call.reply(status, views.getFirst());
    }
  }
}
