package dev.candor.bench.micro;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A scheduler with a full cluster and a deep backlog: 1,000 users in 20 queues with guarantees, who
 * each ask in 50 ways, with mixed time limits, GPUs and gangs. Attempts end when they are told to,
 * and time passes so slowly that none reaches its limit.
 */
final class Backlog {
  private static final int USERS = 1_000;
  private static final int QUEUES = 20;
  private static final int KINDS = 50;
  private static final List<String> LIMITS = List.of("20m", "1h", "3h", "8h", "24h");

  private final Random random = new Random(1);
  private final Scheduler scheduler;
  private final List<JobSpec> specs = new ArrayList<>();
  private final List<AttemptId> started = new ArrayList<>();
  private final Deque<Event.StopOrdered> stopping = new ArrayDeque<>();
  private long now;
  private long stepMillis = 100;

  Backlog(int nodes, int waiting) {
    String queues =
        IntStream.range(0, QUEUES)
            .mapToObj(queue -> "q%d: {guarantee: {cpu: 4%%, gpu: 4%%}}".formatted(queue))
            .collect(Collectors.joining(", "));
    scheduler = new Scheduler(LiveState.empty(Config.parse("queues: {" + queues + "}")), 0, now);
    for (int node = 0; node < nodes; node++) {
      Resources offer =
          Resources.parse(node % 5 == 0 ? "cpu=64,memory=512Gi,gpu=8" : "cpu=32,memory=128Gi");
      scheduler.nodeConnected(
          new NodeSpec("n" + node, offer, new TreeMap<>(), "n" + node, NodeAbilities.ALL), now);
    }
    for (int queue = 0; queue < QUEUES; queue++) {
      for (int kind = 0; kind < KINDS; kind++) {
        for (String limit : LIMITS) {
          specs.add(spec(queue, kind, limit));
        }
      }
    }
    // Over some minutes, so that running tasks differ in age as they would.
    for (int live = 0; live - started.size() < waiting; live++) {
      enter();
      if (live % 1_000 == 0) {
        pass();
      }
    }
    pass();
    now += Duration.ofMinutes(1).toMillis();
    stepMillis = 1;
    do {
      endStopping();
    } while (pass() > 0);
  }

  private static JobSpec spec(int queue, int kind, String limit) {
    int cpu = 1 << (kind % 5);
    String gpu = kind < 35 ? "" : ", gpu: " + List.of("0.5", "1", "4").get(kind / 5 - 7);
    String gang = kind < 25 || kind >= 35 ? "" : ", gang: true, count: " + (kind < 30 ? 4 : 16);
    return JobFile.parse(
            "{command: [work], queue: q%d, time_limit: %s, resources: {cpu: %d, memory: %dGi%s}%s}"
                .formatted(queue, limit, cpu, cpu * (1 + kind / 5 % 5), gpu, gang))
        .jobs()
        .getFirst();
  }

  private long enter() {
    int user = random.nextInt(USERS);
    int perQueue = specs.size() / QUEUES;
    JobSpec spec = specs.get(user % QUEUES * perQueue + random.nextInt(perQueue));
    return scheduler
        .submit(List.of(spec), new Submitter("user" + user, false, null), Map.of(), now)
        .getFirst()
        .id();
  }

  /** A job arrives, and leaves again so that the backlog stays as deep. */
  int submitAndCancel() {
    long id = enter();
    int events = pass();
    scheduler.cancel(id, "bench", now);
    endStopping();
    return events + pass();
  }

  /** A task ends, a victim if there is one, and a job arrives to keep the backlog as deep. */
  int endOne() {
    if (stopping.isEmpty()) {
      AttemptId id;
      do {
        Collections.swap(started, random.nextInt(started.size()), started.size() - 1);
        id = started.removeLast();
      } while (scheduler.inspect(now).attempt(id).isEmpty());
      scheduler.attemptEnded(id, Outcome.of(Termination.SUCCEEDED, "done"), now, now);
      enter();
    }
    endStopping();
    return pass();
  }

  private void endStopping() {
    while (!stopping.isEmpty()) {
      Event.StopOrdered order = stopping.removeFirst();
      scheduler.attemptEnded(
          order.attempt().id(), Outcome.of(order.stop().termination(), "stopped"), now, now);
    }
  }

  private int pass() {
    now += stepMillis;
    List<Event> events = scheduler.pass(now);
    for (Event event : events) {
      if (event instanceof Event.AttemptStarted start) {
        started.add(start.attempt().id());
      } else if (event instanceof Event.StopOrdered order) {
        stopping.add(order);
      }
    }
    return events.size();
  }
}
