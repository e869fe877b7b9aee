package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.QueueView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.Wait;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Person;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.EndedJob;
import dev.candor.model.state.LiveState;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Durations;
import dev.candor.model.window.WindowRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A scheduler driven by hand, with a pass and a full audit after every step. */
final class Rig {
  final Tables tables = new Tables();
  final List<Event> events = new ArrayList<>();
  final Transcript transcript = new Transcript();
  final NaiveBudgets budgets = new NaiveBudgets(this);
  Scheduler scheduler;
  Config config;
  long now;

  /** Where on the calendar time 0 lies. */
  long origin;

  boolean auditsBudgets;

  /** Whether the scheduler has been told that it knows all pods. */
  boolean podsAreCurrent;

  private final Audit audit = new Audit(this);
  private final Map<String, Long> ids = new HashMap<>();
  private long epoch;
  private boolean audited = true;

  private final Set<AttemptId> checkpoints = new HashSet<>();

  Rig(String config) {
    this.config = Config.parse(config);
    this.scheduler = new Scheduler(LiveState.empty(this.config), epoch, now);
  }

  /** One node, named n. */
  static Rig withNode(String config, String resources) {
    return new Rig(config).node("n", resources);
  }

  Rig step(Consumer<Scheduler> command) {
    scheduler.setOrigin(origin);
    command.accept(scheduler);
    List<Event> decided = scheduler.pass(now);
    for (Event event : decided) {
      events.add(event);
      tables.apply(event);
      budgets.event(event);
      if (audited) {
        audit.event(event);
      }
    }
    if (audited) {
      audit.state();
    }
    transcript.step(this, decided);
    return this;
  }

  /** The audit asks why of every job at every step, which is too slow for hundreds. */
  Rig unaudited() {
    audited = false;
    return this;
  }

  /** Labels are given as key=value. */
  Rig node(String name, String resources, String... labels) {
    TreeMap<String, String> map = new TreeMap<>();
    Arrays.stream(labels)
        .map(label -> label.split("=", 2))
        .forEach(pair -> map.put(pair[0], pair[1]));
    return step(
        s ->
            s.nodeConnected(
                new NodeSpec(
                    name, Resources.parse(resources), map, name + ".example", NodeAbilities.ALL),
                now));
  }

  Rig submit(String name, String fields) {
    return submitAs("ann", name, fields);
  }

  /** The fields are the inside of a YAML flow mapping. */
  Rig submitAs(String user, String name, String fields) {
    return submitFile(user, "{name: %s, command: [work], %s}".formatted(name, fields));
  }

  Rig submitFile(String user, String file) {
    Map<Long, EndedJob> ended = new HashMap<>();
    tables.ended.forEach(
        (id, status) ->
            ended.put(
                id,
                EndedJob.of(
                    status,
                    () ->
                        TaskList.of(
                            tables.successes.get(id).stream().mapToInt(Integer::intValue)))));
    return step(
        s ->
            s.submit(JobFile.parse(file).jobs(), new Submitter(user, false, null), ended, now)
                .forEach(job -> ids.put(job.spec().name(), job.id())));
  }

  /** The fields are as in a scenario, but that from counts from now. */
  Rig window(String fields) {
    WindowRequest request =
        WindowRequest.read(
            new Fields(Document.parse("{" + fields + "}"), WindowRequest.KEYS),
            from -> Instant.ofEpochMilli(now).plus(from.duration()));
    return step(s -> s.windows(now).add(request, "ops"));
  }

  /** A machine says which groups the user is in. */
  Rig attest(String user, String... groups) {
    return step(
        s -> s.attest(Attestation.of(user, Attestation.Source.MACHINE, List.of(groups), now), now));
  }

  /** By the configuration and the tables alone. */
  Person person(String user) {
    Set<String> groups = new HashSet<>();
    config
        .groups()
        .forEach(
            (group, members) ->
                members.stream().filter(user::equals).forEach(_ -> groups.add(group)));
    tables.attestations.values().stream()
        .filter(word -> word.user().equals(user))
        .forEach(word -> groups.addAll(word.groups()));
    return new Person(user, groups);
  }

  Rig configure(String text) {
    Config next = Config.parse(text);
    scheduler.configure(next, now);
    config = next;
    return step(_ -> {});
  }

  /** Lets time pass, with every pass that the scheduler asks for on the way. */
  Rig after(String duration) {
    long until = now + Durations.parse(duration).toMillis();
    while (scheduler.nextPass().orElse(Long.MAX_VALUE) <= until) {
      assertThat(scheduler.nextPass().getAsLong()).as("a timer lies ahead").isGreaterThan(now);
      now = scheduler.nextPass().getAsLong();
      step(_ -> {});
    }
    now = until;
    return step(_ -> {});
  }

  /** Starts a new scheduler from the tables alone. */
  Rig restart(String downtime) {
    LiveState state = tables.load(config, now);
    now += Durations.parse(downtime).toMillis();
    scheduler = new Scheduler(state, ++epoch, now);
    budgets.restarted();
    podsAreCurrent = false;
    return step(_ -> {});
  }

  /** Ends the job's oldest attempt. */
  Rig end(String job, Termination termination) {
    return end(attempts(job).getFirst().id(), termination);
  }

  Rig end(AttemptId attempt, Termination termination) {
    return step(
        s -> s.attemptEnded(attempt, Outcome.of(termination, "as the test says"), now, now));
  }

  /** Ends, one by one, all attempts that have been told to stop. */
  Rig obeyStops() {
    stopping().forEach(live -> end(live.attempt().id(), live.stop().termination()));
    return this;
  }

  Rig checkpoint(AttemptId attempt) {
    checkpoints.add(attempt);
    return step(scheduler -> scheduler.checkpointed(attempt, now));
  }

  long checkpointed(List<Attempt> attempts) {
    return attempts.stream().map(Attempt::id).filter(checkpoints::contains).count();
  }

  Rig cancel(String job) {
    return step(s -> s.cancel(id(job), "ann", now));
  }

  long id(String job) {
    return ids.get(job);
  }

  List<LiveState.LiveAttempt> stopping() {
    return tables.attempts.values().stream().filter(live -> live.stop() != null).toList();
  }

  /** The names of the jobs of the attempts that are stopping. */
  List<String> victims() {
    return stopping().stream()
        .map(live -> tables.jobs.get(live.attempt().id().job()).spec().name())
        .toList();
  }

  List<Attempt> attempts(String job) {
    return tables.attempts.values().stream()
        .map(LiveState.LiveAttempt::attempt)
        .filter(attempt -> attempt.id().job() == id(job))
        .toList();
  }

  List<String> nodesOf(String job) {
    return attempts(job).stream().map(Attempt::node).toList();
  }

  Inspector inspect() {
    return scheduler.inspect(now);
  }

  JobStatus status(String job) {
    return inspect().status(id(job)).orElseGet(() -> tables.ended.get(id(job)));
  }

  /** "reason: message", or the job's state if it does not wait. */
  String standing(String job) {
    Wait wait = status(job).waiting();
    return wait == null ? status(job).state().code() : wait.reason().code() + ": " + wait.message();
  }

  WhyView why(String job) {
    return inspect().why(id(job), JobNaming.LOCAL).orElseThrow();
  }

  QueueView queue(String path) {
    return inspect().queues().stream()
        .filter(queue -> queue.name().equals(path))
        .findFirst()
        .orElseThrow();
  }

  <T extends Event> List<T> events(Class<T> type) {
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }
}
