package dev.candor.federation.homes;

import static java.util.Objects.requireNonNull;

import dev.candor.federation.calls.Answer;
import dev.candor.federation.calls.ClusterApi;
import dev.candor.federation.calls.ClusterRequest;
import dev.candor.federation.calls.Clusters;
import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.calls.NoAnswer;
import dev.candor.federation.store.FederationStore;
import dev.candor.federation.store.Home;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.Role;
import dev.candor.model.api.RoutingView;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.JobId;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.routes.SubmitRoute;
import dev.candor.store.StoreFailure;
import dev.candor.store.StoredToken;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Takes a job file to its home, so that it arrives once however many routers try.
 *
 * <p>The home is recorded first, and every forward bears its ticket as the idempotency key. The
 * store counts the forwards that may have done something, and lets a home go only when there is
 * none. So a file whose fate is unknown is only ever sent to the same cluster again.
 */
public record JobDelivery(FederationStore store, Clusters clusters) {
  private static final Logger LOG = LoggerFactory.getLogger(JobDelivery.class);

  /** Where a file is to go, and in what words. The rest is as in a {@link Home}. */
  record Plan(RoutingView routing, String file, List<Long> needs, List<JobId> replaces) {}

  /**
   * The jobs of a file, in its order.
   *
   * @param answer the cluster's, unless they were known without asking it
   */
  record Delivery(List<JobId> jobs, @Nullable Answer answer) {}

  /** The plan is made only if the sender's key has no home yet. */
  Delivery deliver(
      Home.Sender sender, Caller caller, MemberClusters members, Supplier<Plan> planning) {
    // Each further round follows a step that another router has taken for the same key.
    while (true) {
      Home home = store.homeByKey(sender.user(), sender.key()).orElse(null);
      if (home == null) {
        Plan plan = planning.get();
        home =
            new Home(
                UUID.randomUUID().toString(),
                sender,
                plan.routing(),
                plan.file(),
                plan.needs(),
                plan.replaces(),
                List.of());
        if (store.addHome(home)) {
          return forward(home, caller, members.named(home.cluster()));
        }
      } else if (!home.sender().digest().equals(sender.digest())) {
        throw SubmitRoute.keyReused();
      } else if (!home.jobs().isEmpty()) {
        return new Delivery(ids(home.cluster(), home.jobs()), null);
      } else {
        MemberCluster member = members.named(home.cluster());
        MemberClusters.reachable(
            member,
            absence ->
                "the job was sent to %s, which %s; it may have arrived, so it is not sent to another cluster under this Idempotency-Key"
                    .formatted(member, absence));
        if (store.beginForward(home.ticket())) {
          return forward(home, caller, member);
        }
      }
    }
  }

  private Delivery forward(Home home, Caller caller, MemberCluster member) {
    Inheritance inheritance = home.sender().inheritance();
    Answer answer;
    try {
      answer =
          clusters.call(
              ClusterApi::submit,
              ClusterRequest.post(
                      member,
                      caller,
                      "/v1/jobs",
                      (inheritance == null ? "" : inheritance.line()) + requireNonNull(home.file()),
                      home.ticket())
                  .with("folder", home.sender().folder())
                  .with("inherit", inheritance == null ? null : "true"));
    } catch (NoAnswer failure) {
      if (!failure.isHarmless()) {
        throw new ApiFailure(
            503,
            failure.getMessage()
                + "; the job may have arrived, so repeat the submit only with the same Idempotency-Key, or look at 'candor jobs' first");
      }
      note(() -> store.voidForward(home.ticket()));
      throw failure;
    }
    if (answer.isRefusal()) {
      note(() -> store.voidForward(home.ticket()));
      throw refusal(answer, !home.needs().isEmpty());
    }
    JsonNode body = answer.body();
    List<Long> numbers =
        (body.has("items") ? body.path("items").valueStream() : Stream.of(body))
            .map(job -> JobId.parse(job.path("id").asString()).orElseThrow().number())
            .toList();
    note(() -> store.confirmHome(home.ticket(), numbers));
    List<JobId> jobs = ids(home.cluster(), numbers);
    if (answer.status() == 201) {
      LOG.info(
          "{} of {} went to cluster {}",
          (jobs.size() == 1 ? "job " : "jobs ")
              + Words.list(jobs.stream().map(JobId::toString).toList(), 3),
          home.sender().user(),
          home.routing().account());
    }
    return new Delivery(jobs, answer);
  }

  /** A line of a file that the router has written anew would mean nothing to the user. */
  static ApiFailure refusal(Answer answer, boolean rewritten) {
    return rewritten
        ? new ApiFailure(answer.status(), answer.refusal().problem().detail())
        : answer.refusal();
  }

  static Caller caller(Home.Sender sender) {
    return new Caller(
        StoredToken.FEDERATION_ID, sender.user(), sender.admin() ? Role.ADMIN : Role.USER, null);
  }

  private static List<JobId> ids(String cluster, List<Long> numbers) {
    return numbers.stream().map(number -> new JobId(cluster, number)).toList();
  }

  /**
   * The user still gets the cluster's answer. The home stays, and the cluster itself confirms what
   * has arrived.
   */
  private static void note(Runnable outcome) {
    try {
      outcome.run();
    } catch (StoreFailure failure) {
      LOG.warn(
          "the outcome of a forward was not recorded, and is left to its cluster: {}",
          failure.getMessage());
    }
  }
}
