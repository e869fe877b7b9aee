package dev.candor.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.simulator.scenario.ScenarioFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderTest {
  private static final long DAY = Duration.ofDays(1).toMillis();

  private static List<Event> play(String scenario) {
    List<Event> events = new ArrayList<>();
    Simulation.run(ScenarioFile.parse(scenario), events::addAll);
    return events;
  }

  private static Map<String, Long> starts(String scenario) {
    Map<String, Long> starts = new HashMap<>();
    for (Event event : play(scenario)) {
      if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
        starts.putIfAbsent(job.spec().name(), Duration.ofMillis(attempt.startedAt()).toMinutes());
      }
    }
    return starts;
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1m, 2h",
    "3, 1, 1m, 2h",
    "16, 1, 1m, 2h",
    "16, 4, 1m, 2h",
    "16, 1, 1d, 1d",
    "16, 1, null, null"
  })
  void sharesOfADayDoNotDependOnHowLongTasksAre(
      int cores, int quickCores, String quickLimit, String slowLimit) {
    long quick = 0;
    for (Event event :
        play(
            """
        nodes: [{name: n, resources: {cpu: %s}}]
        until: 1d
        jobs:
          - {name: quick, user: ann, count: 30000, runs_for: 1m, resources: {cpu: %s}, time_limit: %s}
          - {name: slow, user: bo, count: 300, runs_for: 2h, time_limit: %s}
        """
                .formatted(cores, quickCores, quickLimit, slowLimit))) {
      if (event instanceof Event.AttemptEnded ended && ended.job().user().equals("ann")) {
        quick += quickCores * (ended.at() - ended.attempt().startedAt());
      }
    }

    assertThat((double) quick / (cores * DAY)).isBetween(0.45, 0.55);
  }

  @Test
  void norOnWhetherAUserHasOneJobWaitingOrMany() {
    String steady =
        IntStream.range(0, 48)
            .map(at -> 3 * at)
            .mapToObj("{at: %s0m, user: bo, runs_for: 2h, time_limit: 2h}"::formatted)
            .collect(Collectors.joining(", "));
    long minutes =
        play(
                """
        nodes: [{name: n, resources: {cpu: 4}}]
        until: 1d
        jobs: [{user: ann, count: 9000, runs_for: 1m, time_limit: 1m}, %s]
        """
                    .formatted(steady))
            .stream()
            .filter(
                event ->
                    event instanceof Event.AttemptEnded ended && ended.job().user().equals("ann"))
            .count();

    assertThat(minutes / (4.0 * 24 * 60)).isBetween(0.45, 0.55);
  }

  @Test
  void aJobThatItsUsersPastShowsToBeShortGoesFirst() {
    assertThat(
            starts(
                """
        nodes: [{name: n, resources: {cpu: 1}}]
        jobs:
          - {name: past, user: bo, count: 3, runs_for: 1m, time_limit: 8h}
          - {name: busy, at: 10m, user: cy, runs_for: 50m}
          - {name: older, at: 20m, user: ann, runs_for: 8h, time_limit: 8h}
          - {name: brief, at: 30m, user: bo, runs_for: 1m, time_limit: 8h}
        """))
        .contains(entry("brief", 60L), entry("older", 61L));
  }

  @ParameterizedTest
  @CsvSource({"fair, 1h, 120", "fair, null, 120", "fifo, 1h, 610"})
  void aGangReservesTheNodeOfASmallJobAheadForLater(
      String order, String smallLimit, long gangStarts) {
    assertThat(
            starts(
                """
        config: {queues: {default: {order: %s}}}
        nodes: [{name: a, resources: {cpu: 4}}, {name: b, resources: {cpu: 4}}]
        jobs:
          - {name: busy, resources: {cpu: 4}, only_nodes: [a], runs_for: 1h, time_limit: 1h}
          - {name: small, at: 1m, only_nodes: [a], runs_for: 1h, time_limit: %s}
          - {name: gang, at: 2m, gang: true, count: 2, resources: {cpu: 4}, runs_for: 1h, time_limit: 1h}
          - {name: long, at: 10m, runs_for: 10h, time_limit: 10h}
          - {name: gap, at: 11m, runs_for: 50m, time_limit: 50m}
        """
                    .formatted(order, smallLimit)))
        .contains(entry("small", 60L), entry("gang", gangStarts), entry("gap", 11L));
  }

  @Test
  void aFirstCheckpointLetsARampingJobGrowAtOnce() {
    assertThat(
            play(
                    """
        nodes: [{name: n, resources: {cpu: 8}}]
        jobs: [{name: sweep, count: 8, ramp: true, runs_for: 5h, checkpoint_every: 10m}]
        """)
                .stream()
                .filter(Event.AttemptStarted.class::isInstance)
                .map(
                    event ->
                        Duration.ofMillis(((Event.AttemptStarted) event).attempt().startedAt())
                            .toMinutes()))
        .containsExactly(0L, 10L, 20L, 20L, 30L, 30L, 30L, 30L);
  }
}
