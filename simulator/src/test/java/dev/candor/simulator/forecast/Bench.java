package dev.candor.simulator.forecast;

import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.model.text.Durations;
import dev.candor.model.window.WindowRequest;
import dev.candor.scheduler.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A real scheduler whose tasks all run for exactly their time limits, to hold forecasts against.
 */
final class Bench {
  final Scheduler scheduler;
  final List<Event> events = new ArrayList<>();
  long now;
  private final Map<AttemptId, Long> ends = new LinkedHashMap<>();
  private final Map<AttemptId, Termination> causes = new HashMap<>();

  Bench(String config) {
    scheduler = new Scheduler(LiveState.empty(Config.parse(config)), 1, 0);
  }

  Bench node(String name, String resources) {
    return step(
        s ->
            s.nodeConnected(
                new NodeSpec(
                    name,
                    Resources.parse(resources),
                    new TreeMap<>(Map.of("name", name)),
                    name,
                    NodeAbilities.ALL),
                now));
  }

  Bench submit(String fields) {
    return submitAs("ann", fields);
  }

  Bench submitAs(String user, String fields) {
    return step(s -> s.submit(specs(fields), new Submitter(user, false, null), Map.of(), now));
  }

  Bench window(String fields) {
    return step(s -> s.windows(now).add(request(fields), "ops"));
  }

  /** The fields are as in a scenario. */
  static WindowRequest request(String fields) {
    return WindowRequest.read(
        new Fields(Document.parse("{" + fields + "}"), WindowRequest.KEYS),
        from -> Instant.EPOCH.plus(from.duration()));
  }

  static List<JobSpec> specs(String fields) {
    return JobFile.parse(fields.startsWith("jobs:") ? fields : "{command: [work], " + fields + "}")
        .jobs();
  }

  Bench step(Consumer<Scheduler> command) {
    command.accept(scheduler);
    for (Event event : scheduler.pass(now)) {
      events.add(event);
      if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
        Duration limit = job.spec().group(attempt.id().task()).timeLimit();
        ends.put(attempt.id(), limit == null ? Long.MAX_VALUE : now + limit.toMillis());
      } else if (event instanceof Event.StopOrdered ordered) {
        ends.put(ordered.attempt().id(), now);
        causes.put(ordered.attempt().id(), ordered.stop().termination());
      } else if (event instanceof Event.AttemptEnded ended) {
        ends.remove(ended.attempt().id());
      }
    }
    return this;
  }

  Bench after(String duration) {
    long until = now + Durations.parse(duration).toMillis();
    while (next() <= until) {
      advance();
    }
    now = until;
    return this;
  }

  private long next() {
    return Math.min(
        ends.values().stream().min(Long::compare).orElse(Long.MAX_VALUE),
        scheduler.nextPass().orElse(Long.MAX_VALUE));
  }

  private void advance() {
    now = next();
    step(
        s ->
            ends.forEach(
                (id, at) -> {
                  if (at <= now) {
                    s.attemptEnded(
                        id,
                        Outcome.of(causes.getOrDefault(id, Termination.SUCCEEDED), ""),
                        now,
                        now);
                  }
                }));
  }

  /** Gives the command, and lets time pass until nothing more happens. Returns the next starts. */
  Map<Long, Instant> playOut(Consumer<Scheduler> command) {
    events.clear();
    for (step(command); next() != Long.MAX_VALUE; ) {
      advance();
    }
    Map<Long, Instant> starts = new HashMap<>();
    for (Event event : events) {
      if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
        starts.putIfAbsent(job.id(), Instant.ofEpochMilli(attempt.startedAt()));
      }
    }
    return starts;
  }

  Optional<WhyView> ask(long job) {
    return scheduler
        .inspect(now)
        .snapshot(job)
        .map(snapshot -> new Adviser(snapshot, Budget.unlimited(), JobNaming.LOCAL).why());
  }

  WhyView why(long job) {
    return ask(job).orElseThrow();
  }

  Adviser adviser() {
    return new Adviser(scheduler.inspect(now).snapshot(), Budget.unlimited(), JobNaming.LOCAL);
  }
}
