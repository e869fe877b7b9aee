package dev.candor.simulator;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobStatus;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.task.TaskList;
import dev.candor.model.window.WindowRequest;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Refusal;
import dev.candor.scheduler.Scheduler;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.report.ReportBuilder;
import dev.candor.simulator.scenario.Change;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plays a scenario. Each instant applies ends, then arrivals, then changes, then a pass, and is
 * played until nothing more happens in it.
 */
public final class Simulation {
  private static final String ACTOR = "the scenario";

  private final Scenario scenario;
  private final BiConsumer<List<Event>, Inspector> listener;
  private final Consumer<JobStatus> results;
  private final Watcher watcher;
  private final Submissions submissions;
  private final InitialState opening;
  private final Scheduler scheduler;
  private final VirtualAgents tasks;
  private final Deque<SimulatedJob> arrivals;
  private final Deque<Change> changes;
  private final ReportBuilder report;
  private final Map<String, String> windowIds = new HashMap<>();
  private @Nullable Config deferred;
  private long now;

  private Simulation(
      Scenario scenario,
      BiConsumer<List<Event>, Inspector> listener,
      Consumer<JobStatus> results,
      Watcher watcher) {
    this.watcher = watcher;
    this.scenario = scenario;
    this.listener = listener;
    this.results = results;
    this.submissions = new Submissions(scenario);
    this.opening = new InitialState(scenario, submissions);
    this.scheduler = new Scheduler(opening.state(), 0, scenario.from());
    scheduler.setOrigin(scenario.background().origin());
    this.tasks = new VirtualAgents(scheduler);
    this.arrivals =
        new ArrayDeque<>(
            scenario.jobs().stream().filter(job -> job.at() >= scenario.from()).toList());
    this.changes = new ArrayDeque<>(scenario.changes());
    this.report = new ReportBuilder(scenario.from(), submissions.names());
    this.now = scenario.from();
  }

  /**
   * Runs to the end, giving the listener the events of each pass.
   *
   * @throws InvalidInput if the scheduler refuses one of the scenario's jobs or configurations
   */
  public static Report run(Scenario scenario, Consumer<List<Event>> listener) {
    return inspect(scenario, (events, _) -> listener.accept(events));
  }

  /** The same, for a listener that also has questions for the scheduler after each pass. */
  public static Report inspect(Scenario scenario, BiConsumer<List<Event>, Inspector> listener) {
    return inspect(scenario, listener, Watcher.NONE);
  }

  public static Report inspect(
      Scenario scenario, BiConsumer<List<Event>, Inspector> listener, Watcher watcher) {
    return new Simulation(scenario, listener, _ -> {}, watcher).run();
  }

  /** Runs to the end, giving the status of each accepted job when it ends, or else the run does. */
  public static Report results(Scenario scenario, Consumer<JobStatus> results) {
    return results(scenario, results, Watcher.NONE);
  }

  public static Report results(Scenario scenario, Consumer<JobStatus> results, Watcher watcher) {
    return new Simulation(scenario, (_, _) -> {}, results, watcher).run();
  }

  private Report run() {
    watcher.began(scenario);
    List<Event> before = opening.events();
    before.forEach(this::observe);
    for (long next = now;
        next != Scenario.NEVER && next <= scenario.until();
        next = nextInstant()) {
      now = next;
      tasks.report(now);
      if (deferred != null) {
        configure(deferred);
      }
      while (!arrivals.isEmpty() && arrivals.getFirst().at() == now) {
        submissions.submit(scheduler, arrivals.removeFirst());
      }
      while (!changes.isEmpty() && changes.getFirst().at() <= now) {
        apply(changes.removeFirst());
      }
      List<Event> events = scheduler.pass(now);
      events.forEach(this::observe);
      List<Event> news =
          before.isEmpty() ? events : Stream.concat(before.stream(), events.stream()).toList();
      listener.accept(news, scheduler.inspect(now));
      watcher.passed(now, news);
      before = List.of();
    }
    long end = scenario.until() == Scenario.NEVER ? now : scenario.until();
    Inspector inspector = scheduler.inspect(end);
    List<JobStatus> live =
        submissions.liveIds().flatMap(id -> inspector.status(id).stream()).toList();
    live.forEach(results);
    Report figures = report.finish(live, submissions.refused(), scenario.skipped(), end);
    watcher.ended(end, live, figures);
    return figures;
  }

  private long nextInstant() {
    long next = Math.min(tasks.nextNews(), scheduler.nextPass().orElse(Scenario.NEVER));
    next = arrivals.isEmpty() ? next : Math.min(next, arrivals.getFirst().at());
    return changes.isEmpty() ? next : Math.min(next, changes.getFirst().at());
  }

  private void apply(Change change) {
    try {
      switch (change.action()) {
        case Change.Cancel(String job) ->
            submissions.id(job).ifPresent(id -> scheduler.cancel(id, ACTOR, now));
        case Change.CancelTasks(String job, TaskList some) ->
            submissions.id(job).ifPresent(id -> scheduler.cancelTasks(id, some, ACTOR, now));
        case Change.Requeue(String job, TaskList some) ->
            submissions.id(job).ifPresent(id -> scheduler.requeue(id, some, ACTOR, now));
        case Change.Update(String job, JobChange terms) ->
            submissions.id(job).ifPresent(id -> update(id, terms));
        case Change.Hold(String job) ->
            submissions.id(job).ifPresent(id -> scheduler.hold(id, ACTOR, now));
        case Change.Release(String job) ->
            submissions.id(job).ifPresent(id -> scheduler.release(id, true, now));
        case Change.NodeDown(String node) ->
            scheduler.nodeLost(node, "taken down by " + ACTOR, now);
        case Change.Drain drain -> scheduler.drain(drain.node(), drain.within(), ACTOR, now);
        case Change.RemoveNode(String node) -> {
          scheduler.nodeLost(node, "removed by " + ACTOR, now);
          scheduler.removeNode(node, ACTOR, now);
        }
        case Change.AddWindow(String name, WindowRequest request) ->
            windowIds.put(name, scheduler.windows(now).add(request, ACTOR).id());
        case Change.RemoveWindow(String name) ->
            Optional.ofNullable(windowIds.get(name)).ifPresent(scheduler.windows(now)::remove);
        case Change.Configure(Config config) -> configure(config);
        case Change.NodeUp(NodeSpec node) -> {
          scheduler.nodeConnected(node, now);
          scheduler.resume(node.name(), ACTOR, now);
        }
      }
    } catch (Refusal refusal) {
      throw new InvalidInput(change.line(), refusal.getMessage());
    }
  }

  /** In another future than the real one, the job may have run past its new limit already. */
  private void update(long job, JobChange terms) {
    try {
      scheduler.update(job, terms, ACTOR, true, now);
    } catch (Refusal refusal) {
      if (!scenario.skipRefused()) {
        throw refusal;
      }
    }
  }

  /** As an operator would, waits for a queue to empty before taking it away. */
  private void configure(Config config) {
    try {
      scheduler.configure(config, now);
      deferred = null;
    } catch (Refusal refusal) {
      if (!scenario.skipRefused()) {
        throw refusal;
      }
      deferred = config;
    }
  }

  private void observe(Event event) {
    if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
      tasks.start(job, () -> submissions.live(job.id()), attempt);
    } else if (event instanceof Event.StopOrdered ordered) {
      tasks.stop(ordered.attempt().id(), ordered.stop(), now);
    } else if (event instanceof Event.AttemptEnded gone) {
      tasks.forget(gone.attempt().id(), now);
      if (gone.outcome().termination() == Termination.SUCCEEDED) {
        submissions.succeeded(gone.job(), gone.attempt().id().task());
      }
    } else if (event instanceof Event.JobUpdated updated) {
      tasks.followTimeLimits(updated.job(), now);
    } else if (event instanceof Event.JobEnded(JobStatus status)) {
      tasks.forgetJob(status.job().id());
      submissions.ended(status);
      results.accept(status);
    }
    report.add(event);
  }
}
