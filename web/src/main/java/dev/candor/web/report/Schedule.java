package dev.candor.web.report;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.JobProgress;
import dev.candor.simulator.Simulation;
import dev.candor.simulator.Watcher;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Background;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.web.draw.Chart;
import dev.candor.web.draw.Timeline;
import dev.candor.web.words.Text;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a simulation, and keeps what its report draws, in a size that a long run does not
 * increase.
 */
public final class Schedule implements Watcher {
  private static final int MOST_LANES = 100;
  private static final int MOST_RESOURCES = 7;
  private static final int STEPS = 240;
  private static final Comparator<Lane> BY_WAIT =
      Comparator.comparing(Lane::status, Report.BY_WAIT);

  private final String title;
  private final Map<Long, Lane> live = new HashMap<>();
  private final PriorityQueue<Lane> longestWaits = new PriorityQueue<>(BY_WAIT.reversed());
  private final Map<String, Curve> held = new HashMap<>();
  private final Map<String, Curve> offered = new HashMap<>();
  private final Curve waiting = new Curve();
  private final Map<String, Resources> nodes = new HashMap<>();
  private Background background = Background.NONE;
  private @Nullable Report report;

  /** The first arrival, even of a job that is refused, so that two runs have the same. */
  private long start;

  private long length;

  /** The title is the run's name in a comparison. */
  public Schedule(String title) {
    this.title = title;
  }

  public static Schedule play(String title, Scenario scenario) {
    Schedule schedule = new Schedule(title);
    Simulation.results(scenario, _ -> {}, schedule);
    return schedule;
  }

  @Override
  public void began(Scenario scenario) {
    background = scenario.background();
    start =
        Math.max(scenario.from(), scenario.jobs().isEmpty() ? 0 : scenario.jobs().getFirst().at());
  }

  @Override
  public void passed(long at, List<Event> events) {
    events.forEach(event -> follow(at, event));
  }

  @Override
  public void ended(long at, List<JobStatus> unfinished, Report figures) {
    unfinished.forEach(status -> finish(at, status));
    length = Math.max(1, at - start);
    report = figures;
  }

  private void follow(long at, Event event) {
    if (event instanceof Event.JobAccepted(Job job)) {
      String name = job.spec().name();
      live.put(job.id(), new Lane(Report.label(name, background.realNames().get(name))));
    } else if (event instanceof Event.JobSaved(JobProgress progress)) {
      waiting.add(at - start, lane(progress.job()).setWaiting(progress.clock() != 0, at));
    } else if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
      lane(job.id()).start(attempt);
      add(held, attempt.resources(), 1, attempt.startedAt());
    } else if (event instanceof Event.AttemptEnded ended) {
      lane(ended.job().id()).end(ended.attempt(), ended.outcome().termination(), ended.at());
      add(held, ended.attempt().resources(), -1, ended.at());
    } else if (event instanceof Event.JobEnded(JobStatus status)) {
      finish(at, status);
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

  private Lane lane(long job) {
    return requireNonNull(live.get(job));
  }

  private void finish(long at, JobStatus status) {
    Lane lane = requireNonNull(live.remove(status.job().id()));
    waiting.add(at - start, lane.setWaiting(false, at));
    lane.finish(status);
    longestWaits.add(lane);
    if (longestWaits.size() > MOST_LANES) {
      longestWaits.remove();
    }
  }

  private void add(Map<String, Curve> curves, Resources amounts, int sign, long at) {
    amounts.forEach(
        (name, amount) ->
            curves.computeIfAbsent(name, _ -> new Curve()).add(at - start, sign * amount));
  }

  /** Draws the runs to one scale. */
  static List<Play> draw(List<Schedule> runs) {
    long millis = runs.stream().mapToLong(run -> run.length).max().orElseThrow();
    return runs.stream().map(run -> run.draw(millis)).toList();
  }

  private Play draw(long millis) {
    Report figures = requireNonNull(report);
    int steps = (int) Math.max(1, Math.round((double) STEPS * length / millis));
    Resources known =
        Resources.of(offered.keySet().stream().collect(Collectors.toMap(name -> name, _ -> 1L)));
    List<String> names = Text.leading(known, offered.size());
    return new Play(
        title,
        figures,
        Stream.concat(
                names.stream().limit(MOST_RESOURCES).map(name -> use(name, steps, figures)),
                Stream.of(Chart.ofWaiting(0, STEPS, waiting.means(length, steps))))
            .toList(),
        names.stream().skip(MOST_RESOURCES).toList(),
        new Timeline(start, start + millis),
        background.origin(),
        longestWaits.stream().sorted(BY_WAIT).toList());
  }

  /** Its caption is the report's exact figure, not the mean of what is drawn. */
  private Chart use(String name, int steps, Report figures) {
    Chart drawn =
        Chart.ofUse(
            name,
            0,
            STEPS,
            held.getOrDefault(name, new Curve()).means(length, steps),
            requireNonNull(offered.get(name)).means(length, steps));
    return new Chart(
        drawn.title(),
        drawn.tone(),
        drawn.steps(),
        drawn.line(),
        drawn.area(),
        drawn.ceiling(),
        drawn.top(),
        Figure.utilization(figures.utilizationByResource(), name) + " held");
  }
}
