package dev.candor.federation.member;

import dev.candor.federation.store.FederationStore;
import dev.candor.federation.store.StoreWatch;
import dev.candor.server.StartFailure;
import dev.candor.server.http.Route;
import dev.candor.server.lead.Duty;
import dev.candor.server.loop.Unavailable;
import dev.candor.server.routes.Membership;
import dev.candor.server.routes.Services;
import dev.candor.store.StoreFailure;
import dev.candor.store.database.PostgresAddress;
import java.net.URI;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a cluster in its federation, for as long as this server leads it. All of that happens on
 * one thread of its own, for which nothing else waits.
 */
public final class ClusterMembership implements Membership {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterMembership.class);
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final Services services;
  private final FederationStore store;
  private final Registration registration;
  private final JobStateSync jobStateSync;
  private final StoreWatch watch = new StoreWatch("the cluster goes on by itself");
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Set<Class<?>> told = new HashSet<>();
  private boolean ownStoreFails;

  private ClusterMembership(
      Services services, PostgresAddress federation, String name, URI address) {
    this.services = services;
    this.store = FederationStore.open(federation, 1, services.registry());
    this.registration = new Registration(store, services, name, address);
    this.jobStateSync = new JobStateSync(store, services, name);
  }

  /** Routers reach the server at {@code advertised}, or if that is null where it listens. */
  public static Membership.Joining joining(
      PostgresAddress federation, String name, @Nullable URI advertised) {
    return (services, address) ->
        new ClusterMembership(
            services, federation, name, Objects.requireNonNullElseGet(advertised, address));
  }

  @Override
  public List<Route> routes() {
    return List.of(new OfferRoute(services).route());
  }

  /**
   * The first round comes before any agent, so that a job that was moved away starts no task here.
   */
  @Override
  public void begin() {
    round();
    Thread.ofPlatform().name("candor-federation").daemon().start(this::run);
  }

  private void run() {
    try {
      while (!closed.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
        try {
          round();
        } catch (RuntimeException | Error fault) {
          tell(fault);
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void tell(Throwable fault) {
    if (!told.add(fault.getClass())) {
      return;
    }
    if (fault instanceof StartFailure) {
      LOG.error("the cluster goes on by itself, since {}", fault.getMessage());
    } else {
      LOG.error("a fault in Candor, to be reported, in a heartbeat to the federation", fault);
    }
  }

  private void round() {
    if (!(services.leadership().duty() instanceof Duty.Serve)) {
      return;
    }
    try {
      registration.renew();
      jobStateSync.catchUp();
      watch.worked();
      ownStoreFails = false;
    } catch (Unavailable _) {
      // The lead or the cluster's own store is gone, of which the loop tells.
    } catch (OwnStoreFailure own) {
      ownStoreFailed(own.failure());
    } catch (StoreFailure failure) {
      if (closed.getCount() > 0) {
        watch.failed(failure);
      }
    }
  }

  /** An outage is logged by the lease or the next commit. */
  private void ownStoreFailed(StoreFailure failure) {
    if (failure.kind() == StoreFailure.Kind.BUG) {
      tell(failure);
    } else if (failure.kind() != StoreFailure.Kind.AWAY
        && !ownStoreFails
        && closed.getCount() > 0) {
      ownStoreFails = true;
      LOG.warn(
          "the cluster's own store failed a read ({}); news of its jobs reaches the federation once that passes",
          failure.getMessage());
    }
  }

  /** It does not wait for a round, which may be waiting for the store. */
  @Override
  public void close() {
    closed.countDown();
    store.close();
  }
}
