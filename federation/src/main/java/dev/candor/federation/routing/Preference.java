package dev.candor.federation.routing;

import static java.util.Objects.requireNonNull;

import dev.candor.federation.member.Offer;
import dev.candor.model.api.LoadView;
import dev.candor.model.api.PolicyView;
import dev.candor.model.api.RoutingPolicy;
import dev.candor.model.resource.Resources;
import dev.candor.server.access.Secrets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleSupplier;

/**
 * What one policy makes of clusters, for one job. It does no I/O.
 *
 * @param random gives numbers from 0 up to 1
 */
record Preference(PolicyView policy, String queue, DoubleSupplier random) {
  private static final Comparator<Offer> BY_FIT = Comparator.comparing(Offer::fit);
  private static final Comparator<Offer> BY_LOAD =
      Comparator.comparingDouble(offer -> load(offer.load()));

  /**
   * Whether it compares the offers of all. Otherwise the first in {@link #order} that can run the
   * job wins.
   */
  boolean comparesOffers() {
    return policy.policy() == RoutingPolicy.SOONEST_START
        || policy.policy() == RoutingPolicy.LEAST_LOADED;
  }

  /** Hashing each cluster by itself means that one which comes or goes moves no other's queues. */
  List<String> order(List<String> clusters) {
    List<String> listed = policy.clusters().stream().map(PolicyView.Share::name).toList();
    Map<String, Double> places = new HashMap<>();
    for (String cluster : clusters) {
      places.put(
          cluster,
          switch (policy.policy()) {
            case PRIORITY -> (double) listed.indexOf(cluster);
            case HASH ->
                race(
                    cluster,
                    Long.parseLong(Secrets.hash(queue + " " + cluster).substring(0, 13), 16)
                        / 0x1p52);
            case WEIGHTED -> race(cluster, random.getAsDouble());
            // This settles ties, which would otherwise send a whole burst to one cluster.
            case SOONEST_START, LEAST_LOADED -> random.getAsDouble();
          });
    }
    return clusters.stream()
        .sorted(Comparator.comparingDouble(cluster -> requireNonNull(places.get(cluster))))
        .toList();
  }

  /** Of several exponential times, each is the least in proportion to its rate. */
  private double race(String cluster, double uniform) {
    return -Math.log1p(-uniform) / weight(cluster);
  }

  private int weight(String cluster) {
    return policy.clusters().stream()
        .filter(share -> share.name().equals(cluster))
        .mapToInt(PolicyView.Share::weight)
        .findFirst()
        .orElse(1);
  }

  /** The better offer is the lesser. Equal ones go by {@link #order}. */
  Comparator<Offer> offers() {
    return switch (policy.policy()) {
      case SOONEST_START -> BY_FIT.thenComparingDouble(Preference::start).thenComparing(BY_LOAD);
      case LEAST_LOADED -> BY_FIT.thenComparing(BY_LOAD);
      case WEIGHTED, PRIORITY, HASH -> BY_FIT;
    };
  }

  private static double start(Offer offer) {
    return Objects.requireNonNullElse(offer.startInSeconds(), Double.MAX_VALUE);
  }

  /** The largest share in use of any resource, and one core's share for each job that waits. */
  static double load(LoadView load) {
    Resources capacity = load.capacity().withoutZeros();
    double share =
        capacity.names().stream()
            .mapToDouble(name -> (double) load.used().get(name) / capacity.get(name))
            .max()
            .orElse(1);
    return share
        + (double) load.waitingJobs()
            * Resources.WHOLE
            / Math.max(Resources.WHOLE, capacity.get(Resources.CPU));
  }

  /** Why the cluster that made the first of these offers has won. */
  String grounds(String winner, List<Offer> offers) {
    Offer best = offers.getFirst();
    if (best.fit() != Offer.Fit.RUNS) {
      return best.fit() == Offer.Fit.NEVER
          ? "no cluster could run it as things stood"
          : "it has nodes that could run it once they are back, and no cluster had any that were up";
    }
    List<Offer> rivals =
        offers.stream().skip(1).filter(offer -> offer.fit() == Offer.Fit.RUNS).toList();
    if (comparesOffers() && rivals.isEmpty()) {
      return "it was the only cluster that could take it";
    }
    return switch (policy.policy()) {
      case SOONEST_START -> soonest(best, rivals);
      case LEAST_LOADED -> "it was the least loaded of those that could run it";
      case WEIGHTED ->
          "it was drawn, with a weight of %s, from those that could run it"
              .formatted(weight(winner));
      case PRIORITY -> "it comes first in the policy's order of those that could run it";
      case HASH -> "queue %s hashes to it, of those that could run it".formatted(queue);
    };
  }

  private static String soonest(Offer best, List<Offer> rivals) {
    if (best.startInSeconds() == null) {
      return "no cluster had a forecast, and it was the least loaded";
    }
    return rivals.stream().anyMatch(rival -> Double.compare(start(rival), start(best)) == 0)
        ? "it was the least loaded of those that would start it soonest"
        : "its forecast of the start was the soonest";
  }
}
