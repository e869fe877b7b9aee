package dev.candor.federation.member;

import dev.candor.federation.store.FederationStore;
import dev.candor.model.api.Role;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.JobCommands;
import dev.candor.server.routes.Services;
import dev.candor.store.Store;
import dev.candor.store.StoreFailure;
import dev.candor.store.StoredToken;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Keeps what the federation knows of a cluster's jobs level with what the cluster knows. */
final class JobStateSync {
  private static final int HOMES_AT_ONCE = 500;
  private static final int JOBS_AT_ONCE = 5_000;

  private final FederationStore store;
  private final Services services;
  private final String cluster;
  private long checkedTo;
  private long prunedTo;

  JobStateSync(FederationStore store, Services services, String cluster) {
    this.store = store;
    this.services = services;
    this.cluster = cluster;
  }

  /** One bounded round. It remembers nothing that a restart could not do without. */
  void catchUp() {
    // A cluster that was restored from a backup would give out ids that users already hold.
    services.loop().ask(Commands.skipJobIds(store.lastJob(cluster)));
    services
        .loop()
        .ask(
            Commands.federationAdmins(
                store.tokens().stream()
                    .filter(
                        token ->
                            token.role() == Role.ADMIN
                                && !token.hasExpired(System.currentTimeMillis())
                                && !token.id().startsWith(StoredToken.LOGIN))
                    .map(StoredToken::user)
                    .collect(Collectors.toSet())));
    confirmArrivals();
    cancelMoved();
    reportEnds();
    long horizon = readOwn(Store::prunedTo);
    if (horizon > prunedTo
        && !store.pruneHomes(
            cluster, Instant.ofEpochMilli(services.clock().steps().name(horizon)))) {
      prunedTo = horizon;
    }
  }

  /** A router may have died after its forward, and the user may never ask again. */
  private void confirmArrivals() {
    List<String> missed = new ArrayList<>();
    store
        .unconfirmedHomes(cluster, HOMES_AT_ONCE)
        .forEach(
            (ticket, user) ->
                readOwn(own -> own.submission(user, ticket))
                    .ifPresentOrElse(
                        arrived -> store.confirmHome(ticket, arrived.jobs()),
                        () -> missed.add(ticket)));
    if (!missed.isEmpty()) {
      store.missHomes(missed);
    }
  }

  /** The latest first, so that each is cancelled for its move and not for its dependency's. */
  private void cancelMoved() {
    SortedMap<Long, JobId> moved = new TreeMap<>(store.movedJobs(cluster)).reversed();
    Map<Long, CompletableFuture<Optional<JobStatus>>> replies = new HashMap<>();
    moved.forEach(
        (job, copy) ->
            replies.put(
                job,
                services
                    .loop()
                    .submit(JobCommands.cancel(job, "an admin, who moved it to " + copy))));
    List<Long> gone = new ArrayList<>();
    replies.forEach(
        (job, reply) -> {
          if (DecisionLoop.await(reply).isEmpty()) {
            gone.add(job);
          }
        });
    report(gone);
  }

  private void reportEnds() {
    List<Long> live = store.liveJobs(cluster, checkedTo, JOBS_AT_ONCE);
    report(live);
    checkedTo = live.size() < JOBS_AT_ONCE ? 0 : live.getLast();
  }

  /**
   * A job that a restore or pruning has taken has no end to report, and must not be moved later.
   */
  private void report(List<Long> jobs) {
    if (jobs.isEmpty()) {
      return;
    }
    List<Long> forgotten = readOwn(own -> own.unknownJobs(jobs));
    Map<Long, JobState> states = new HashMap<>();
    readOwn(own -> own.endedJobs(jobs)).forEach((job, status) -> states.put(job, status.state()));
    if (!states.isEmpty() || !forgotten.isEmpty()) {
      store.endJobs(cluster, states, forgotten);
    }
  }

  private <T> T readOwn(Function<Store, T> reading) {
    try {
      return reading.apply(services.store());
    } catch (StoreFailure failure) {
      throw new OwnStoreFailure(failure);
    }
  }
}
