package dev.candor.simulator.replay;

import dev.candor.model.api.ConfigView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.budget.Spending;
import dev.candor.model.event.Event;
import dev.candor.model.history.History;
import dev.candor.model.history.JobAction;
import dev.candor.model.history.NodeChange;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import dev.candor.model.history.PastShare;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.PastUse;
import dev.candor.model.text.Json;
import dev.candor.model.window.Window;
import dev.candor.model.window.WindowView;
import dev.candor.simulator.Simulation;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Change;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Plays a scenario, and keeps of it what a server's tables would. */
final class Recording {
  final Report report;

  /** Each start and end, with its job by id. */
  final List<String> story = new ArrayList<>();

  /** By job, what its attempts are to be known to have used. */
  final Map<String, Resources> used = new HashMap<>();

  private final Scenario scenario;
  private final Map<String, Job> jobs = new LinkedHashMap<>();
  private final Map<Long, JobStatus> ends = new HashMap<>();
  private final Map<AttemptId, Attempt> attempts = new LinkedHashMap<>();
  private final Map<AttemptId, Long> stops = new HashMap<>();
  private final Map<AttemptId, Event.AttemptEnded> attemptEnds = new HashMap<>();
  private final Map<Long, List<JobAction>> adjustments = new HashMap<>();
  private final List<NodeChange> nodes = new ArrayList<>();
  private final Set<AttemptId> excused = new HashSet<>();
  private final Map<Long, Window> windows = new TreeMap<>();
  private final List<PastUse> uses = new ArrayList<>();
  private final List<Event.SpendingSaved> spendings = new ArrayList<>();

  Recording(String scenario) {
    this(ScenarioFile.parse(scenario));
  }

  Recording(Scenario scenario) {
    this.scenario = scenario;
    report = Simulation.run(scenario, events -> events.forEach(this::keep));
  }

  private void keep(Event event) {
    switch (event) {
      case Event.JobAccepted(Job job) -> jobs.put(job.spec().name(), job);
      case Event.JobUpdated update -> {
        Job old = jobs.put(update.job().spec().name(), update.job());
        adjustments
            .computeIfAbsent(old.id(), _ -> new ArrayList<>())
            .add(
                new JobAction(
                    at(update.at()), JobAction.Kind.ADJUST, null, JobAction.Terms.of(old.spec())));
      }
      case Event.JobEnded(JobStatus status) -> ends.put(status.job().id(), status);
      case Event.StopOrdered order -> stops.put(order.attempt().id(), order.at());
      case Event.NodeChanged(Node node) -> nodes.add(NodeChange.of(node));
      case Event.NodeRemoved gone -> nodes.add(NodeChange.removal(gone.name(), gone.at()));
      case Event.WindowSaved(Window window) -> windows.put(window.number(), window);
      case Event.UseSaved(PastUse use) -> uses.add(use);
      case Event.SpendingSaved saved -> spendings.add(saved);
      case Event.AttemptStarted(_, Attempt attempt) -> {
        attempts.put(attempt.id(), attempt);
        story.add(
            "%s: %s starts on %s".formatted(attempt.startedAt(), attempt.id(), attempt.devices()));
      }
      case Event.AttemptEnded ended -> {
        attemptEnds.put(ended.attempt().id(), ended);
        story.add(
            "%s: %s %s".formatted(ended.at(), ended.attempt().id(), ended.outcome().termination()));
      }
      case Event.Judged judged when judged.verdict().excused() -> excused.add(judged.attempt());
      default -> {}
    }
  }

  History history() {
    return history(0, scenario.until());
  }

  /** It has been through JSON, as a server's has. */
  History history(long since, long until) {
    Map<String, NodeChange> lastNodes = new LinkedHashMap<>();
    nodes.stream()
        .filter(node -> node.at().toEpochMilli() < since)
        .forEach(node -> lastNodes.put(node.name(), node));
    Map<List<String>, PastShare> lastUses = new LinkedHashMap<>();
    uses.stream()
        .filter(use -> use.at() < since)
        .forEach(use -> lastUses.put(List.of(use.queue(), use.user()), PastShare.of(use)));
    History history =
        new History(
            at(since),
            at(until),
            List.of(),
            Stream.concat(
                    lastNodes.values().stream(),
                    nodes.stream()
                        .filter(
                            node ->
                                node.at().toEpochMilli() >= since
                                    && node.at().toEpochMilli() <= until))
                .toList(),
            List.copyOf(lastUses.values()),
            jobs.values().stream()
                .filter(job -> job.submittedAt() < until)
                .map(this::past)
                .filter(job -> job.endedAt() == null || !job.endedAt().isBefore(at(since)))
                .toList(),
            windows.values().stream()
                .filter(window -> window.addedAt() < until && window.end() > since)
                .map(window -> WindowView.of(window, until))
                .toList(),
            spentBefore(since),
            List.of());
    return Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(history), History.class);
  }

  private PastJob past(Job job) {
    JobStatus end = ends.get(job.id());
    return PastJob.of(
        job,
        end == null ? JobState.WAITING : end.state(),
        end == null ? null : end.endedAt(),
        end == null ? WaitTotals.NONE : end.waited(),
        Stream.concat(
                scenario.changes().stream().flatMap(change -> action(change, job.spec().name())),
                adjustments.getOrDefault(job.id(), List.of()).stream())
            .sorted(Comparator.comparing(JobAction::at))
            .toList(),
        attempts.values().stream()
            .filter(attempt -> attempt.id().job() == job.id())
            .map(attempt -> past(job, attempt))
            .toList());
  }

  private static Stream<JobAction> action(Change change, String job) {
    if (change.action() instanceof Change.CancelTasks some && some.job().equals(job)) {
      return Stream.of(
          new JobAction(at(change.at()), JobAction.Kind.CANCEL, some.tasks().toString(), null));
    }
    return Stream.ofNullable(
            Map.of(
                    new Change.Hold(job),
                    JobAction.Kind.HOLD,
                    new Change.Release(job),
                    JobAction.Kind.RELEASE,
                    new Change.Cancel(job),
                    JobAction.Kind.CANCEL)
                .get(change.action()))
        .map(kind -> new JobAction(at(change.at()), kind));
  }

  private PastAttempt past(Job job, Attempt attempt) {
    Event.AttemptEnded end = attemptEnds.get(attempt.id());
    Long stop = stops.get(attempt.id());
    return new PastAttempt(
        attempt.id().task(),
        attempt.node(),
        attempt.resources(),
        attempt.devices(),
        at(attempt.startedAt()),
        stop == null ? null : at(stop),
        end == null ? null : at(end.at()),
        end == null ? null : at(end.at()),
        end == null ? null : end.outcome().termination(),
        end == null || end.receipt() == null ? null : end.receipt().lost(),
        null,
        excused.contains(attempt.id()),
        used.getOrDefault(job.spec().name(), Resources.NONE));
  }

  /** The history with these configurations, each under the moment at which it was applied. */
  static History under(History history, Map<Long, String> configs) {
    return new History(
        history.since(),
        history.until(),
        new TreeMap<>(configs)
            .entrySet().stream()
                .map(config -> new ConfigView(1, at(config.getKey()), "admin", config.getValue()))
                .toList(),
        history.nodes(),
        history.pastUse(),
        history.jobs(),
        history.windows(),
        history.spent(),
        history.groups());
  }

  static Instant at(long millis) {
    return Instant.ofEpochMilli(millis);
  }

  private List<Spending> spentBefore(long since) {
    Map<List<?>, Spending> last = new LinkedHashMap<>();
    spendings.stream()
        .filter(saved -> saved.at() < since)
        .map(Event.SpendingSaved::spending)
        .forEach(row -> last.put(List.of(row.queue(), row.user(), row.per()), row));
    return List.copyOf(last.values());
  }
}
