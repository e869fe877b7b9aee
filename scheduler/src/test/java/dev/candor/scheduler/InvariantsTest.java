package dev.candor.scheduler;

import static dev.candor.scheduler.RandomTexts.QUEUES;
import static dev.candor.scheduler.RandomTexts.WITH_BUDGETS;
import static dev.candor.scheduler.RandomTexts.WITH_RACKS;
import static dev.candor.scheduler.RandomTexts.config;
import static dev.candor.scheduler.RandomTexts.hasBudgets;
import static dev.candor.scheduler.RandomTexts.job;
import static dev.candor.scheduler.RandomTexts.pick;
import static dev.candor.scheduler.RandomTexts.withWishes;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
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
    assertThat(rig.tables.clocks()).isEmpty();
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

  private static Rig connect(Rig rig, String node, long seed) {
    return rig.node(
        node,
        NODES.get(node),
        "kind=" + node.charAt(0),
        (seed < WITH_RACKS ? "row=" : "rack=") + (node.matches("c2|g1") ? "b" : "a"));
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
      Outcome outcome =
          Outcome.passedOver(
              pick(dice, Missing.FOLDER, Missing.ACCOUNT, Missing.PORT), "as the test says");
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
}
