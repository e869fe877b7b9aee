package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.WaitReason;
import dev.candor.model.state.LiveState;
import dev.candor.model.task.TaskList;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random commands on a crowded cluster, with the {@link Audit} after each. A seed repeats a run.
 */
class InvariantsTest {
  private static final int STEPS = 120;

  /** From this seed on, there are budgets, groups, and limits across the cluster. */
  private static final long WITH_BUDGETS = 1_000_000;

  /** From this one, there are racks, ramps and scavengers in their place. */
  private static final long WITH_RACKS = 2_000_000;

  private static final List<String> QUEUES =
      List.of("lab.vision", "lab.speech", "prod", "whole", "scratch");
  private static final Map<String, String> NODES =
      new TreeMap<>(
          Map.of(
              "c0",
              "cpu=4,memory=16Gi",
              "c1",
              "cpu=4,memory=16Gi",
              "c2",
              "cpu=8,memory=16Gi,seat=2",
              "g0",
              "cpu=8,memory=32Gi,gpu=2",
              "g1",
              "cpu=8,memory=32Gi,gpu=4"));

  static LongStream seeds() {
    // Below 0, jobs choose their nodes and have finer dependencies. Even seeds have windows. In the
    // last two, a copy of the scheduler goes its own way.
    long seeds = Long.getLong("seeds", 5);
    return Stream.of(
            LongStream.rangeClosed(-seeds, seeds),
            LongStream.range(WITH_BUDGETS, WITH_BUDGETS + seeds),
            LongStream.range(WITH_RACKS, WITH_RACKS + seeds),
            LongStream.of(29, 115))
        .flatMapToLong(some -> some);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void holdThroughoutAndAllWorkEnds(long seed) throws IOException {
    Rig rig = play(seed);
    rig.auditsBudgets = false;

    rig.configure("queues: {lab: {queues: {vision: , speech: }}, prod: , whole: , scratch: }");
    NODES
        .keySet()
        .forEach(node -> connect(rig, node, seed).step(s -> s.resume(node, "ops", rig.now)));
    for (Job job : List.copyOf(rig.tables.jobs.values())) {
      boolean endless =
          job.spec().options().service() || !rig.inspect().warnings(job.id()).isEmpty();
      rig.step(s -> s.release(job.id(), true, rig.now));
      if (endless) {
        rig.cancel(job.spec().name());
      }
    }
    for (int round = 0; round < 200 && !rig.tables.jobs.isEmpty(); round++) {
      List.copyOf(rig.tables.attempts.keySet())
          .forEach(attempt -> rig.end(attempt, Termination.SUCCEEDED));
      rig.after("1m");
    }

    rig.transcript.save("jobs-" + seed);
    assertThat(rig.tables.jobs).isEmpty();
    assertThat(rig.tables.clocks).isEmpty();
    assertThat(rig.inspect().queues())
        .allMatch(queue -> queue.runningJobs() == 0 && queue.waitingJobs() == 0);
  }

  @Test
  void theSameCommandsGiveTheSameEvents() {
    List<Event> events = play(7).events;

    assertThat(events)
        .anyMatch(event -> event instanceof Event.AttemptEnded ended && ended.receipt() != null);
    assertThat(play(7).events).isEqualTo(events);
  }

  private static Rig play(long seed) {
    Random dice = new Random(seed * 7_919);
    Random windowDice = new Random(seed * 104_729);
    Rig rig = new Rig(config(dice, seed));
    rig.auditsBudgets = hasBudgets(seed);
    rig.origin = Duration.ofDays(1).minusMinutes(4).toMillis();
    NODES.keySet().forEach(node -> connect(rig, node, seed));
    for (int step = 0; step < STEPS; step++) {
      act(rig, dice, "j" + step, seed);
      if (rig.auditsBudgets && windowDice.nextInt(15) == 0) {
        rig.attest("u" + windowDice.nextInt(3), pick(windowDice, "staff", "guests"));
      }
      if (seed % 2 == 0 && windowDice.nextInt(10) == 0) {
        changeWindows(rig, windowDice);
      }
    }
    return rig;
  }

  private static boolean hasBudgets(long seed) {
    return seed >= WITH_BUDGETS && seed < WITH_RACKS;
  }

  private static Rig connect(Rig rig, String node, long seed) {
    return rig.node(
        node,
        NODES.get(node),
        "kind=" + node.charAt(0),
        (seed < WITH_RACKS ? "row=" : "rack=") + (node.matches("c2|g1") ? "b" : "a"));
  }

  private static String config(Random dice, long seed) {
    String plain = config(dice);
    if (seed >= WITH_RACKS) {
      return plain
          .replace("{weight: 2}", "{scavenger: %s}".formatted(dice.nextInt(4) > 0))
          .replace(
              "speech: {guarantee: {cpu: 6}",
              pick(dice, "speech: {guarantee: {cpu: 6}", "speech: {scavenger: true"));
    }
    return !hasBudgets(seed)
        ? plain
        : plain
                .replace(
                    "  lab:\n",
                    "  lab:\n    budget: {hours: {cpu: 6, gpu: 1}, per: day}\n    default_time_limit: 5m\n")
                .replace(
                    "prod: {",
                    "prod: {user_budget: {hours: {cpu: 1.5}, per: once}, default_time_limit: 3m, ")
                .replace(
                    "whole: {",
                    "whole: {budget: {hours: {cpu: 3}, per: day}, default_time_limit: 3m, ")
            + """
            groups: {staff: [u1]}
            user_max: {cpu: 14}
            users: {'@guests': {max: {cpu: 7}, max_running_jobs: 3}}
            """;
  }

  private static String config(Random dice) {
    return """
        preemption: {rules: [guarantee, priority, fair_share, defragmentation], after: %s}
        pools: {gpu: {match: {kind: g}}}
        queues:
          lab:
            guarantee: {cpu: 12, gpu: 4}
            max: {cpu: %s}
            queues:
              vision: {guarantee: {cpu: 6, gpu: 2}, user_max: {cpu: 8}, pool: gpu}
              speech: {guarantee: {cpu: 6}, order: fifo, max_running_jobs: 2}
          prod: {guarantee: 25%%, preemptible: %s, users: {u0: {max: {cpu: 4}}}}
          whole: {whole_nodes: true, guarantee: {cpu: 4}, max: {cpu: 12}}
          scratch: {weight: 2}
        """
        .formatted(pick(dice, "0s", "20s"), pick(dice, 12, 20), dice.nextBoolean());
  }

  private static void act(Rig rig, Random dice, String name, long seed) {
    boolean places = seed < 0;
    String node = pick(dice, NODES.keySet().toArray(String[]::new));
    long job =
        rig.tables.jobs.isEmpty() ? 0 : pick(dice, rig.tables.jobs.keySet().toArray(Long[]::new));
    switch (dice.nextInt(29)) {
      case 0 -> rig.step(s -> s.cancel(job, "ann", rig.now));
      case 1 -> rig.step(s -> s.hold(job, "ann", rig.now));
      case 2 -> rig.step(s -> s.release(job, true, rig.now));
      case 3 ->
          rig.step(
              dice.nextBoolean()
                  ? s -> s.nodeLost(node, "silent", rig.now)
                  : s -> s.drain(node, pick(dice, null, Duration.ofSeconds(30)), "ops", rig.now));
      case 4, 5 -> connect(rig, node, seed).step(s -> s.resume(node, "ops", rig.now));
      case 6 -> rig.configure(config(dice, seed));
      case 18, 20 -> update(rig, dice, job);
      case 21, 22 -> steer(rig, dice, job);
      case 19 -> upset(rig, dice, node, seed);
      case 7 -> restart(rig, dice);
      case 8, 9, 10, 11 -> rig.after(dice.nextInt(60) + "s");
      case 12, 13 -> rig.obeyStops();
      case 14, 15, 16 -> endOne(rig, dice);
      case 17 -> {
        if (places) {
          failInARow(rig, node);
        } else {
          endOne(rig, dice);
        }
      }
      default ->
          unlessRefused(
              () ->
                  rig.submitAs(
                      "u" + dice.nextInt(3),
                      name,
                      withWishes(job(dice, rig.now, earlier(rig, dice), places), dice, seed)),
              "after_each",
              "has no task",
              "has a budget");
    }
  }

  private static void changeWindows(Rig rig, Random dice) {
    if (dice.nextInt(4) == 0) {
      rig.step(s -> s.windows(rig.now).remove("w" + dice.nextInt(1 + rig.tables.windows.size())));
      return;
    }
    String fields =
        "nodes: [%s], from: %s, for: %s, users: [%s]"
            .formatted(
                pick(dice, "c0", "c2", "g1", "c0, c1, c2", "c1, g0, g1"),
                pick(dice, "0s", "40s", "150s", "200s", "21m"),
                pick(dice, "30s", "3m"),
                pick(dice, "", "", "u0", rig.auditsBudgets ? "'@staff'" : "u1, u2"));
    unlessRefused(() -> rig.window(fields), "during that time");
  }

  /** The rarer ways for a node to let a job down. */
  private static void upset(Rig rig, Random dice, String node, long seed) {
    if (dice.nextInt(4) == 0) {
      rig.step(s -> s.nodeLost(node, "silent", rig.now))
          .step(s -> s.removeNode(node, "ops", rig.now));
      connect(rig, node, seed);
    } else if (!rig.tables.attempts.isEmpty()) {
      AttemptId attempt = pick(dice, rig.tables.attempts.keySet().toArray(AttemptId[]::new));
      Outcome outcome = Outcome.passedOver(pick(dice, Missing.FOLDER, Missing.ACCOUNT, Missing.PORT), "as the test says");
      rig.step(s -> s.attemptEnded(attempt, outcome, rig.now, rig.now));
    }
  }

  private static void update(Rig rig, Random dice, long job) {
    if (rig.tables.attempts.keySet().stream().noneMatch(attempt -> attempt.job() == job)) {
      String change =
          "{queue: %s, resources: {cpu: %s}, priority: %s}"
              .formatted(
                  QUEUES.get(dice.nextInt(QUEUES.size())), pick(dice, 1, 2), dice.nextInt(4));
      unlessRefused(
          () -> rig.step(s -> s.update(job, JobChange.parse(change), "ann", false, rig.now)),
          "has a budget");
    } else {
      String change =
          pick(
              dice,
              "{priority: 2}",
              "{priority: 0}",
              "{time_limit: 1m}",
              "{time_limit: 30m}",
              "{max_parallel: 1}",
              "{max_parallel: 8}");
      unlessRefused(
          () -> rig.step(s -> s.update(job, JobChange.parse(change), "ann", false, rig.now)),
          "time_limit",
          "max_parallel");
    }
  }

  private static void steer(Rig rig, Random dice, long job) {
    TaskList tasks = TaskList.parse(pick(dice, "0", "1", "2-3", "0,3", "1-7"));
    unlessRefused(
        () ->
            rig.step(
                dice.nextBoolean()
                    ? s -> s.cancelTasks(job, tasks, "ann", rig.now)
                    : s -> s.requeue(job, tasks, "ann", rig.now)),
        "gang",
        "not running",
        "cancelled",
        "only once");
  }

  private static void unlessRefused(Runnable command, String... causes) {
    try {
      command.run();
    } catch (Refusal refusal) {
      assertThat(refusal.getMessage()).containsAnyOf(causes);
    }
  }

  /** One of the last few, live or not. */
  private static long earlier(Rig rig, Random dice) {
    return Math.max(0, rig.tables.jobs.size() + rig.tables.ended.size() - dice.nextInt(4));
  }

  private static void restart(Rig rig, Random dice) {
    Map<Long, JobStatus> before = new HashMap<>();
    rig.tables.jobs.keySet().forEach(id -> before.put(id, rig.inspect().status(id).orElseThrow()));
    int downtime = dice.nextInt(30);

    rig.restart(downtime + "s");

    before.forEach(
        (id, old) -> {
          JobStatus restored = rig.inspect().status(id).orElseThrow();
          assertThat(restored.terminations()).isEqualTo(old.terminations());
          assertThat(restored.tasks().succeeded()).isEqualTo(old.tasks().succeeded());
          assertThat(restored.waited())
              .isEqualTo(
                  old.waited()
                      .plus(
                          WaitReason.SCHEDULER_DOWN,
                          old.waiting() == null ? 0 : downtime * 1_000L));
        });
  }

  /** As on a sick node. */
  private static void failInARow(Rig rig, String node) {
    for (int failure = 0; failure < 6; failure++) {
      rig.tables.attempts.values().stream()
          .map(LiveState.LiveAttempt::attempt)
          .filter(attempt -> attempt.node().equals(node))
          .reduce((_, last) -> last)
          .ifPresent(attempt -> rig.end(attempt.id(), Termination.FAILED));
    }
  }

  private static void endOne(Rig rig, Random dice) {
    if (!rig.tables.attempts.isEmpty()) {
      rig.end(
          pick(dice, rig.tables.attempts.keySet().toArray(AttemptId[]::new)),
          pick(dice, Termination.SUCCEEDED, Termination.SUCCEEDED, Termination.FAILED));
    }
  }

  private static String job(Random dice, long now, long earlier, boolean places) {
    StringJoiner fields = new StringJoiner(", ");
    fields
        .add("queue: " + QUEUES.get(dice.nextInt(QUEUES.size())))
        .add("priority: " + pick(dice, 0, 0, 3))
        .add("retries: " + dice.nextInt(3));
    fields.add(
        dice.nextInt(4) == 0
            ? "groups: {a: {%s}, b: {%s}}".formatted(group(dice), group(dice))
            : group(dice));
    fields.add(
        pick(
            dice,
            "gang: true",
            "gang: true",
            "max_parallel: 2",
            "service: true",
            "gang: false",
            "gang: false",
            "gang: false"));
    boolean gang = fields.toString().contains("gang: true");
    if (places && earlier > 2 && dice.nextInt(3) == 0) {
      fields.add(finerDependencies(dice, earlier));
    } else if (earlier > 0 && dice.nextInt(3) == 0) {
      fields.add(
          (gang || dice.nextBoolean()
                  ? pick(dice, "after", "after_any", "after_failure", "after_start")
                  : "after_each")
              + ": "
              + earlier);
    }
    if (!gang && fields.toString().contains("count: 4") && dice.nextInt(4) == 0) {
      fields.add("only: '1,3'");
    }
    if (!fields.toString().contains("service") && dice.nextInt(6) == 0) {
      fields.add("max_failures: 1");
    }
    if (dice.nextInt(10) == 0) {
      fields.add("not_before: " + Instant.ofEpochMilli(now + dice.nextInt(90_000)));
    }
    if (places) {
      fields.add(
          pick(
              dice,
              "one_per_node: true",
              "one_per_node: true",
              "exclusive: true",
              "avoid_nodes: [c0, g1]",
              "only_nodes: [c1, g0]",
              "hold: true"));
      if (gang && dice.nextBoolean()) {
        fields.add("launcher: true");
      }
      if (fields.toString().contains("retries: 0")
          && !fields.toString().contains("service")
          && dice.nextBoolean()) {
        fields.add("once: true");
      }
    }
    return fields.toString();
  }

  private static String withWishes(String job, Random dice, long seed) {
    if (seed < WITH_RACKS || job.contains("service")) {
      return job;
    }
    return job
        + (job.contains("gang: true")
            ? pick(dice, "", ", topology: {within: rack}", ", topology: {prefer: rack, wait: 1m}")
            : ", ramp: " + dice.nextBoolean());
  }

  private static String finerDependencies(Random dice, long earlier) {
    return "%s: [%s], after_start: [%s], any_dependency: %s"
        .formatted(
            pick(dice, "after", "after_any", "after_failure"),
            pick(dice, "%s", "{job: %s, task: 0}", "{job: %s, task: 1}").formatted(earlier),
            pick(dice, "", "{job: %s, delay: 40s}", "{job: %s, task: 0}")
                .formatted(earlier - dice.nextInt(3)),
            dice.nextBoolean());
  }

  private static String group(Random dice) {
    return "count: %s, resources: {cpu: %s, memory: %s, %s}, time_limit: %s, node_selector: %s"
        .formatted(
            pick(dice, 1, 1, 2, 4),
            pick(dice, "0.5", "1", "2", "3", "6"),
            pick(dice, "1Gi", "1Gi", "10Gi"),
            pick(dice, "", "", "", "gpu: 0.4", "gpu: 0.7", "gpu: 2", "seat: 1"),
            pick(dice, "null", "2m", "20m"),
            pick(dice, "{}", "{}", "{}", "{kind: g}"));
  }

  @SafeVarargs
  private static <T> T pick(Random dice, T... choices) {
    return choices[dice.nextInt(choices.length)];
  }
}
