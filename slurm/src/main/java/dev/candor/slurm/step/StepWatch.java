package dev.candor.slurm.step;

import dev.candor.importers.slurm.Hostlist;
import dev.candor.importers.slurm.SlurmUnits;
import dev.candor.model.task.TaskSignal;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmTimes;
import dev.candor.slurm.node.NodeEvents;
import dev.candor.slurm.node.StepNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Sees a step to its end: it tells of failures, passes signals on, and kills the rest when it must.
 */
final class StepWatch {
  private static final int SIGNAL_BASE = 128;

  /** Tasks that fail within this of each other are told of in one line. */
  private static final Duration TOGETHER = Duration.ofMillis(100);

  private static final Duration GRACE = Duration.ofSeconds(30);
  private static final Duration DOUBLE_PRESS = Duration.ofSeconds(1);
  private static final Map<Integer, String> DEATHS =
      Map.ofEntries(
          Map.entry(1, "Hangup"),
          Map.entry(2, "Interrupt"),
          Map.entry(3, "Quit"),
          Map.entry(4, "Illegal instruction"),
          Map.entry(6, "Aborted"),
          Map.entry(7, "Bus error"),
          Map.entry(8, "Floating point exception"),
          Map.entry(9, "Killed"),
          Map.entry(10, "User defined signal 1"),
          Map.entry(11, "Segmentation fault"),
          Map.entry(12, "User defined signal 2"),
          Map.entry(13, "Broken pipe"),
          Map.entry(15, "Terminated"));

  private final Session session;
  private final Options options;
  private final String id;

  private final List<StepNode> nodes = new CopyOnWriteArrayList<>();

  /** What other threads have for this one to do. */
  private final BlockingQueue<Runnable> news = new LinkedBlockingQueue<>();

  private final Map<Map.Entry<String, Integer>, SortedSet<Integer>> failures =
      new LinkedHashMap<>();
  private boolean killsOnBadExit;
  private int running;
  private int code;
  private boolean anyExited;
  private boolean wasInterrupted;

  /** Once the step is ended for one task's sake, the deaths of the rest say nothing. */
  private boolean codeIsFinal;

  private long interruptedAt = System.nanoTime() - DOUBLE_PRESS.toNanos();

  /** The id is like 41.0. */
  StepWatch(Session session, Options options, String id) {
    this.session = session;
    this.options = options;
    this.id = id;
    killsOnBadExit =
        options.text("kill-on-bad-exit").filter(value -> !value.equals("0")).isPresent();
    options
        .as("time", SlurmUnits::limit)
        .flatMap(limit -> limit)
        .ifPresent(
            limit ->
                after(
                    limit,
                    () -> {
                      session.tell(
                          "slurmstepd: error: *** STEP %s CANCELLED AT %s DUE TO TIME LIMIT ***"
                              .formatted(
                                  id, SlurmTimes.of(session).write(session.clock().instant(), "")));
                      terminate();
                    }));
  }

  void killOnBadExit() {
    killsOnBadExit = true;
  }

  void takeSignals() {
    Stream.of("USR1", "USR2", "HUP", "ALRM", "XCPU")
        .forEach(name -> session.onSignal(name, () -> signal(name)));
    session.onSignal("INT", () -> news.add(this::interrupt));
    session.onSignal(
        "TERM",
        () ->
            news.add(
                () -> {
                  // When the job is stopped, every node sends its own.
                  if (session
                      .variable("CANDOR_STOP")
                      .filter(file -> Files.exists(Path.of(file)))
                      .isPresent()) {
                    session.tell("srun: Job step aborted: Waiting for job step to finish.");
                    codeIsFinal = true;
                    code = SIGNAL_BASE + TaskSignal.TERM.number();
                  } else {
                    session.tell("srun: forcing job termination");
                    terminate();
                  }
                }));
  }

  private void interrupt() {
    boolean again = System.nanoTime() - interruptedAt < DOUBLE_PRESS.toNanos();
    interruptedAt = System.nanoTime();
    if (options.has("pty")) {
      return; // The terminal has sent it to the task too.
    }
    if (again && wasInterrupted) {
      session.tell("srun: forcing job termination");
      signal("KILL");
    } else if (again || options.has("disable-status", "quit-on-interrupt")) {
      session.tell("srun: sending Ctrl-C to StepId=" + id);
      signal("INT");
      wasInterrupted = true;
    } else {
      session.tell("srun: interrupt (one more within 1 sec to abort)");
    }
  }

  /** On any thread. */
  void signal(String name) {
    nodes.forEach(node -> node.signal(name));
  }

  private void terminate() {
    signal("TERM");
    after(GRACE, () -> signal("KILL"));
  }

  private void after(Duration delay, Runnable action) {
    CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, news::add)
        .execute(action);
  }

  /** On any thread. With 0, the exit code is yet to come from the task that has died. */
  void abort(int exitCode) {
    news.add(
        () -> {
          if (exitCode > 0 && !codeIsFinal) {
            code = exitCode;
            codeIsFinal = true;
          }
          after(
              exitCode > 0 ? TOGETHER : DOUBLE_PRESS,
              () -> {
                codeIsFinal |= code > 0;
                signal("KILL");
              });
        });
  }

  void add(StepNode node) {
    nodes.add(node);
    running++;
  }

  NodeEvents eventsOf(String node, StepStreams streams) {
    return new NodeEvents() {
      @Override
      public void output(boolean stderr, byte[] bytes) {
        try {
          streams.write(stderr, bytes);
        } catch (IOException | RuntimeException fault) {
          news.add(() -> fail("its output cannot be written: " + fault.getMessage()));
        }
      }

      @Override
      public void exited(int rank, int exitCode) {
        news.add(() -> note(node, rank, exitCode));
      }

      @Override
      public void done() {
        news.add(() -> running--);
      }
    };
  }

  /** On any thread, in place of the node's {@code done}. */
  void lost(String node, String cause) {
    news.add(
        () -> {
          running--;
          fail("Task launch or I/O for StepId=%s failed on node %s: %s".formatted(id, node, cause));
        });
  }

  private void fail(String cause) {
    boolean first = !codeIsFinal;
    codeIsFinal = true;
    code = Math.max(code, 1);
    signal("KILL");
    if (first) {
      session.tell("srun: error: " + cause);
    }
  }

  private void note(String node, int rank, int exitCode) {
    if (!anyExited) {
      anyExited = true;
      options
          .as("wait", Integer::valueOf)
          .filter(seconds -> seconds > 0)
          .ifPresent(
              seconds ->
                  after(
                      Duration.ofSeconds(seconds),
                      () -> {
                        session.tell("srun: First task exited %ss ago".formatted(seconds));
                        terminate();
                      }));
    }
    if (exitCode == 0) {
      return;
    }
    failures.computeIfAbsent(Map.entry(node, exitCode), _ -> new TreeSet<>()).add(rank);
    if (!codeIsFinal) {
      code = Math.max(code, exitCode);
      codeIsFinal = killsOnBadExit;
      if (killsOnBadExit) {
        terminate();
      }
    }
  }

  /** Gives srun's exit code. */
  int await() throws InterruptedException {
    while (running > 0) {
      Runnable next =
          failures.isEmpty() ? news.take() : news.poll(TOGETHER.toMillis(), TimeUnit.MILLISECONDS);
      Objects.requireNonNullElse(next, this::tellFailures).run();
    }
    tellFailures();
    return code;
  }

  private void tellFailures() {
    failures.forEach(
        (how, ranks) ->
            session.tell(
                "srun: error: %s: %s %s: %s"
                    .formatted(
                        how.getKey(),
                        ranks.size() == 1 ? "task" : "tasks",
                        Hostlist.ranges(ranks.stream().map(Object::toString).toList()),
                        DEATHS.getOrDefault(
                            how.getValue() - SIGNAL_BASE,
                            "Exited with exit code " + how.getValue()))));
    failures.clear();
  }
}
