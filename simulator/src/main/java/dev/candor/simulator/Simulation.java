package dev.candor.simulator;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.state.LiveState;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Plays a scenario. Each instant applies ends, then arrivals, then changes, then a pass, and is
 * played until nothing more happens in it.
 */
public final class Simulation {
  private static final String ACTOR = "the scenario";

  private final Scenario scenario;
  private final BiConsumer<List<Event>, Inspector> listener;
  private final Scheduler scheduler;
  private final PretendTasks tasks;
  private final Deque<SimulatedJob> arrivals;
  private final Deque<Change> changes;
  private final Map<String, Long> ids = new HashMap<>();
  private final Map<Long, SimulatedJob> live = new LinkedHashMap<>();
  private final Map<Long, JobState> ended = new HashMap<>();
  private final ReportBuilder report = new ReportBuilder();
  private long now;

  private Simulation(Scenario scenario, BiConsumer<List<Event>, Inspector> listener) {
    this.scenario = scenario;
    this.listener = listener;
    this.scheduler = new Scheduler(LiveState.empty(scenario.config()), 0, 0);
    this.tasks = new PretendTasks(scheduler);
    this.arrivals = new ArrayDeque<>(scenario.jobs());
    this.changes = new ArrayDeque<>(scenario.changes());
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
    return new Simulation(scenario, listener).run();
  }

  private Report run() {
    scenario.nodes().forEach(node -> scheduler.nodeConnected(node, 0));
    for (long next = 0; next != Scenario.NEVER && next <= scenario.until(); next = nextInstant()) {
      now = next;
      tasks.report(now);
      submitArrivals();
      while (!changes.isEmpty() && changes.getFirst().at() == now) {
        apply(changes.removeFirst());
      }
      List<Event> events = scheduler.pass(now);
      events.forEach(this::observe);
      listener.accept(events, scheduler.inspect(now));
    }
    long end = scenario.until() == Scenario.NEVER ? now : scenario.until();
    Inspector inspector = scheduler.inspect(end);
    return report.finish(
        live.keySet().stream().flatMap(id -> inspector.status(id).stream()).toList(),
        scenario.skipped(),
        end);
  }

  private long nextInstant() {
    long next = Math.min(tasks.nextEnd(), scheduler.nextPass().orElse(Scenario.NEVER));
    next = arrivals.isEmpty() ? next : Math.min(next, arrivals.getFirst().at());
    return changes.isEmpty() ? next : Math.min(next, changes.getFirst().at());
  }

  private void submitArrivals() {
    while (!arrivals.isEmpty() && arrivals.getFirst().at() == now) {
      SimulatedJob job = arrivals.removeFirst();
      List<String> after =
          job.spec().after().stream().map(name -> Long.toString(id(name))).toList();
      JobSpec spec = job.spec().withNameAndAfter(job.spec().name(), after);
      try {
        long id =
            scheduler
                .submit(List.of(spec), new Submitter(job.user(), false, null), ended, now)
                .getFirst()
                .id();
        ids.put(spec.name(), id);
        live.put(id, job);
      } catch (Refusal refusal) {
        throw new InvalidInput(job.line(), refusal.getMessage());
      }
    }
  }

  private long id(String job) {
    return requireNonNull(ids.get(job));
  }

  private void apply(Change change) {
    try {
      switch (change.action()) {
        case Change.Cancel(String job) -> scheduler.cancel(id(job), ACTOR, now);
        case Change.Hold(String job) -> scheduler.hold(id(job), ACTOR, now);
        case Change.Release(String job) -> scheduler.release(id(job), now);
        case Change.NodeDown(String node) ->
            scheduler.nodeLost(node, "taken down by " + ACTOR, now);
        case Change.Drain(String node) -> scheduler.drain(node, null, ACTOR, now);
        case Change.Configure(Config config) -> scheduler.configure(config, now);
        case Change.NodeUp(NodeSpec node) -> {
          scheduler.nodeConnected(node, now);
          scheduler.resume(node.name(), ACTOR, now);
        }
      }
    } catch (Refusal refusal) {
      throw new InvalidInput(change.line(), refusal.getMessage());
    }
  }

  private void observe(Event event) {
    if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
      tasks.start(job, requireNonNull(live.get(job.id())), attempt);
    } else if (event instanceof Event.StopOrdered ordered) {
      tasks.stop(ordered.attempt().id(), ordered.stop(), now);
    } else if (event instanceof Event.AttemptEnded gone) {
      tasks.forget(gone.attempt().id(), now);
    } else if (event instanceof Event.JobEnded(JobStatus status)) {
      live.remove(status.job().id());
      ended.put(status.job().id(), status.state());
    }
    report.add(event);
  }
}
