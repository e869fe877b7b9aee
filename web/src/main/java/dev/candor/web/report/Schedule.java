package dev.candor.web.report;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.WaitClock;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.web.draw.Chart;
import dev.candor.web.draw.Timeline;
import dev.candor.web.words.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Follows a simulation, and keeps what its report draws, in a size that a long run does not
 * increase.
 */
public final class Schedule implements Consumer<List<Event>> {
  private static final int MOST_LANES = 100;
  private static final int MOST_RESOURCES = 7;
  private static final int STEPS = 240;

  private final long from;
  private final Map<Long, Lane> live = new HashMap<>();
  private final PriorityQueue<Lane> longestWaits =
      new PriorityQueue<>(Comparator.comparingLong(lane -> lane.waitedMillis(0)));
  private final Map<String, Curve> held = new HashMap<>();
  private final Map<String, Curve> offered = new HashMap<>();
  private final Curve waiting = new Curve();
  private final Map<String, Resources> nodes = new HashMap<>();
  private final Map<Long, Integer> clocks = new HashMap<>();

  /** The first arrival, from which the report counts too. */
  private long start = Long.MAX_VALUE;

  public Schedule(Scenario scenario) {
    from = scenario.from();
  }

  @Override
  public void accept(List<Event> events) {
    events.forEach(this::follow);
  }

  private void follow(Event event) {
    if (event instanceof Event.JobAccepted(Job job)) {
      start = Math.min(start, Math.max(from, job.submittedAt()));
      live.put(job.id(), new Lane(job));
    } else if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
      requireNonNull(live.get(job.id())).start(attempt);
      add(held, attempt.resources(), 1, attempt.startedAt());
    } else if (event instanceof Event.AttemptEnded ended) {
      requireNonNull(live.get(ended.job().id()))
          .end(ended.attempt(), ended.outcome().termination(), ended.at());
      add(held, ended.attempt().resources(), -1, ended.at());
    } else if (event instanceof Event.JobEnded(JobStatus status)) {
      Lane lane = requireNonNull(live.remove(status.job().id()));
      lane.finish(status);
      longestWaits.add(lane);
      if (longestWaits.size() > MOST_LANES) {
        longestWaits.remove();
      }
    } else if (event instanceof Event.ClockSaved(long at, WaitClock clock, _)) {
      Integer before =
          clock.jobs() == 0 ? clocks.remove(clock.id()) : clocks.put(clock.id(), clock.jobs());
      waiting.add(at - start, (long) clock.jobs() - Objects.requireNonNullElse(before, 0));
    } else if (event instanceof Event.NodeChanged(Node node)) {
      Resources present = node.connected() ? node.spec().resources() : Resources.NONE;
      add(
          offered,
          Objects.requireNonNullElse(nodes.put(node.spec().name(), present), Resources.NONE),
          -1,
          node.changedAt());
      add(offered, present, 1, node.changedAt());
    }
  }

  private void add(Map<String, Curve> curves, Resources amounts, int sign, long at) {
    amounts.forEach(
        (name, amount) ->
            curves.computeIfAbsent(name, _ -> new Curve()).add(at - start, sign * amount));
  }

  /** Draws it across so many milliseconds, which are no fewer than it took. */
  Play draw(String title, Report report, long millis) {
    long begin = start == Long.MAX_VALUE ? from : start;
    List<Chart> charts = new ArrayList<>();
    long own = Math.max(1, Math.round(report.durationSeconds() * 1_000));
    int steps = (int) Math.max(1, Math.round((double) STEPS * own / millis));
    Resources known =
        Resources.of(offered.keySet().stream().collect(Collectors.toMap(name -> name, _ -> 1L)));
    for (String name : Text.leading(known, MOST_RESOURCES)) {
      charts.add(
          Chart.ofUse(
              name,
              0,
              STEPS,
              held.getOrDefault(name, new Curve()).means(own, steps),
              requireNonNull(offered.get(name)).means(own, steps)));
    }
    charts.add(Chart.ofWaiting(0, STEPS, waiting.means(own, steps)));
    List<Lane> lanes =
        Stream.concat(longestWaits.stream(), live.values().stream())
            .sorted(Comparator.comparingLong(lane -> -lane.waitedMillis(begin + own)))
            .limit(MOST_LANES)
            .sorted(Comparator.comparingLong(Lane::arrivedAt).thenComparing(Lane::name))
            .toList();
    return new Play(title, report, charts, new Timeline(begin, begin + millis), lanes);
  }
}
