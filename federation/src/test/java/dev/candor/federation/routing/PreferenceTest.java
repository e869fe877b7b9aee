package dev.candor.federation.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.federation.member.Offer;
import dev.candor.model.api.LoadView;
import dev.candor.model.api.PolicyView;
import dev.candor.model.api.RoutingPolicy;
import dev.candor.model.resource.Resources;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PreferenceTest {
  private static final List<String> ALL = List.of("a", "b", "c");

  private static Preference preference(
      RoutingPolicy policy, String queue, Random random, PolicyView.Share... shares) {
    return new Preference(new PolicyView(null, policy, List.of(shares)), queue, random::nextDouble);
  }

  private static Offer offer(Offer.Fit fit, Double start, int used, int waiting) {
    return new Offer(
        fit,
        null,
        start,
        new LoadView(1, Resources.parse("cpu=10"), Resources.parse("cpu=" + used), 1, waiting));
  }

  @Test
  void clustersAreDrawnInProportionToTheirWeights() {
    Preference weighted =
        preference(
            RoutingPolicy.WEIGHTED,
            "q",
            new Random(1),
            new PolicyView.Share("a", 6),
            new PolicyView.Share("b", 3),
            new PolicyView.Share("c", 1));
    List<String> draws =
        Stream.generate(() -> weighted.order(ALL).getFirst()).limit(10_000).toList();
    assertThat(Collections.frequency(draws, "a")).isBetween(5_800, 6_200);
    assertThat(Collections.frequency(draws, "b")).isBetween(2_800, 3_200);
  }

  @Test
  void aClusterThatGoesTakesOnlyItsOwnQueuesElsewhere() {
    Set<String> homes = new HashSet<>();
    for (int queue = 0; queue < 100; queue++) {
      Preference hash = preference(RoutingPolicy.HASH, "q" + queue, new Random());
      String home = hash.order(ALL).getFirst();
      homes.add(home);
      if (!home.equals("c")) {
        assertThat(hash.order(List.of("b", "a")).getFirst()).isEqualTo(home);
      }
    }
    assertThat(homes).containsExactlyInAnyOrderElementsOf(ALL);
  }

  @Test
  void theSoonestStartWinsAndLoadSettlesWhatForecastsDoNot() {
    List<Offer> best =
        List.of(
            offer(Offer.Fit.RUNS, 0.0, 1, 0),
            offer(Offer.Fit.RUNS, 0.0, 5, 0),
            offer(Offer.Fit.RUNS, 30.0, 10, 9),
            offer(Offer.Fit.RUNS, 60.0, 9, 0),
            offer(Offer.Fit.RUNS, null, 10, 0),
            offer(Offer.Fit.RUNS, null, 9, 2),
            offer(Offer.Fit.NODES_UNAVAILABLE, null, 0, 0),
            offer(Offer.Fit.NEVER, null, 0, 0));
    assertThat(
            best.reversed().stream()
                .sorted(preference(RoutingPolicy.SOONEST_START, "q", new Random()).offers()))
        .containsExactlyElementsOf(best);
  }

  @Test
  void aQueueHasThePolicyOfTheNearestQueueAboveIt() {
    Policies policies =
        new Policies(
            List.of(
                new PolicyView("lab", RoutingPolicy.HASH, List.of()),
                new PolicyView("lab.a", RoutingPolicy.WEIGHTED, List.of())));
    assertThat(
            Stream.of("lab.a.x", "lab.ab", "lab", "labs").map(queue -> policies.of(queue).policy()))
        .containsExactly(
            RoutingPolicy.WEIGHTED,
            RoutingPolicy.HASH,
            RoutingPolicy.HASH,
            RoutingPolicy.SOONEST_START);
  }
}
