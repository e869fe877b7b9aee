package dev.candor.agent.keeper;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Child;
import dev.candor.agent.process.Exit;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.process.Leader;
import dev.candor.agent.process.Linux;
import dev.candor.agent.process.OutputFile;
import dev.candor.agent.process.Poller;
import dev.candor.agent.process.StartReport;
import dev.candor.agent.process.Wiring;
import dev.candor.agent.step.TaskSteps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One attempt in the keeper's care, from its first process to the death of its last. */
final class Task {
  private static final long LONGEST_SWEEP_MILLIS = 200;

  /** A killed process that is stuck in the kernel must not hold back the result for ever. */
  private static final long LONGEST_DEATH_MILLIS = 10_000;

  /** Of a task that is over by then, the end is all the news there need be. */
  private static final long UNANNOUNCED_MILLIS = 50;

  /** The stops that a task is warned of. */
  private static final Set<String> FORETOLD = Set.of("preempted", "defragmented", "drained");

  private final Tasks tasks;
  private final Loop loop;
  private final Start start;
  private final Child child;
  private final Processes processes;
  private final MemoryWatch memory;
  private final RunTimer clock;
  private final TimeLimitWatch timeLimit;
  private final TaskSteps steps;
  private final Map<Integer, String> origins = new HashMap<>(0);
  private final Capture stdout;
  private final Capture stderr;
  private final @Nullable OutputFileWriter fileWriter;
  private final List<Loop.Timer> timers = new ArrayList<>();
  private Poller.Watch reportWatch = () -> {};
  private Poller.Watch exitWatch = () -> {};
  private Loop.Timer sweep = Loop.Timer.NONE;
  private long sweepMillis;
  private @Nullable StartReport report;
  private @Nullable Cause cause;
  private @Nullable Exit exitOfMainStep;
  private @Nullable Process removal;
  private boolean stopping;
  private long killAt = Long.MAX_VALUE;
  private @Nullable Long killedAt;
  private boolean ended;

  Task(
      Tasks tasks,
      Loop loop,
      Start start,
      Child child,
      @Nullable OutputFileWriter fileWriter,
      Wiring wiring) {
    this.fileWriter = fileWriter;
    this.tasks = tasks;
    this.loop = loop;
    this.start = start.withoutWords();
    this.child = child;
    clock = new RunTimer(loop);
    timeLimit = new TimeLimitWatch(this, clock);
    steps = new TaskSteps(loop, new TaskHost(this, tasks.deathWatch()), wiring);
    processes = new Processes(loop, this.start, child, steps, () -> tasks.earliestStartBut(this));
    memory = new MemoryWatch(loop, start.cgroup(), () -> tasks.tell(record()));
    stdout =
        new Capture(
            child.stdout(),
            new SegmentWriter(start.output(), "stdout", start.outputBytes()),
            fileWriter);
    stderr =
        new Capture(
            child.stderr(),
            new SegmentWriter(start.output(), "stderr", start.outputBytes()),
            fileWriter);
  }

  void watch(Poller events, Poller output) {
    stdout.begin(output);
    stderr.begin(output);
    timers.add(
        loop.after(
            UNANNOUNCED_MILLIS,
            () -> reportWatch = events.onReport(child, () -> loop.post(this::loaded))));
    exitWatch = events.onExit(child, () -> loop.post(this::sweep));
    Start.TimeLimit limit = start.timeLimit();
    if (limit != null) {
      limit(limit);
    }
  }

  void limit(Start.TimeLimit limit) {
    if (!ended) {
      timeLimit.set(limit);
    }
  }

  /** The origin is what follows its name in a sentence, should the task die of it. */
  void signal(int number, String origin) {
    if (killedAt == null) {
      origins.put(number, origin);
      processes.signal(number);
    }
  }

  void warn(Start.Warning warning, String origin) {
    if (!warning.mainOnly()) {
      signal(warning.signal(), origin);
    } else if (killedAt == null) {
      origins.put(warning.signal(), origin);
      processes.signalMain(warning.signal());
    }
  }

  /** On the word of one of its steps. */
  void finish(Cause reason, @Nullable Exit exit) {
    if (!stopping && killedAt == null) {
      exitOfMainStep = exit;
      stop(reason, start.graceMillis());
    }
  }

  TaskSteps steps() {
    return steps;
  }

  Processes processes() {
    return processes;
  }

  Start start() {
    return start;
  }

  Leader leader() {
    return child.leader();
  }

  /** What the agent, and the next keeper, need to know. */
  KeeperMessage record() {
    KeeperMessage record =
        Leftovers.record(start).with("pid", child.pid()).with("ticks", child.leader().startTicks());
    new Progress(report == null ? null : folder(), clock.pausedMillis(), memory.peak(), true)
        .addTo(record);
    return cause == null ? record : cause.addTo(record);
  }

  private void loaded() {
    if (report == null && folder() != null) {
      tasks.tell(record());
    }
  }

  private @Nullable String folder() {
    return report()
        .folder(start.command())
        .map(own -> start.container() == null ? own : start.container().folder())
        .orElse(null);
  }

  private StartReport report() {
    if (report == null) {
      reportWatch.forget();
      report = child.takeReport();
    }
    return report;
  }

  /**
   * Sends SIGTERM to all, and SIGKILL after the grace. A further call can only bring SIGKILL
   * nearer. A stop is not the cause if the leader had exited, or the kernel had begun to kill for
   * memory.
   */
  void stop(Cause reason, long graceMillis) {
    if (!stopping && !child.hasExited()) {
      stopping = true;
      cause = start.cgroup().hasLostProcessToMemory() ? null : reason;
      steps.noteStop(reason.message());
      if (graceMillis > 0) {
        StopFile.write(start.stopFile(), reason);
        terminate(reason, graceMillis);
        sweep = loop.after(sweepMillis, this::sweep);
      }
      tasks.remember(record());
    }
    long deadline = clock.in(graceMillis);
    if (graceMillis == 0) {
      kill(); // Now, since the order that follows may thaw it.
    } else if (deadline < killAt) {
      killAt = deadline;
      clock.after(graceMillis, this::kill);
    }
  }

  /** SIGTERM would kill a program that handles only the warning, so that gets a head start. */
  private void terminate(Cause reason, long graceMillis) {
    Start.Warning warning = start.warning();
    if (warning != null && FORETOLD.contains(reason.termination())) {
      warn(warning, "the warning of its stop");
      clock.after(Math.min(warning.beforeMillis(), graceMillis / 2), processes::terminate);
    } else {
      processes.terminate();
    }
  }

  void pause() {
    if (killedAt == null) {
      clock.pause();
      processes.pause();
    }
  }

  void resume() {
    if (killedAt == null) {
      clock.resume();
      processes.resume();
      tasks.tell(record());
    }
  }

  private void kill() {
    if (killedAt == null) {
      killedAt = Linux.millisSinceBoot();
      sweepMillis = 0;
      steps.end();
      Start.Container container = start.container();
      removal = container == null ? null : container.remover().start().orElse(null);
      sweep();
    }
  }

  /** Nothing announces that the last process has gone, so this looks, ever less often. */
  private void sweep() {
    if (ended) {
      return;
    }
    sweep.cancel();
    boolean exited = child.hasExited();
    Long killed = killedAt;
    if (killed == null && (!stopping || processes.areGone())) {
      kill();
      return;
    }
    if (killed != null) {
      boolean busy = processes.kill() || (removal != null && removal.isAlive());
      if (exited && (!busy || Linux.millisSinceBoot() - killed > LONGEST_DEATH_MILLIS)) {
        drain();
        return;
      }
    }
    sweepMillis = Math.clamp(2 * sweepMillis, 2, LONGEST_SWEEP_MILLIS);
    sweep = loop.after(sweepMillis, this::sweep);
  }

  /** A task is over only when its file is whole, since the next job may read that. */
  private void drain() {
    ended = true;
    timers.forEach(Loop.Timer::cancel);
    clock.cancelAll();
    exitWatch.forget();
    steps.closeInput();
    stdout.finish();
    String tail = stderr.finish();
    if (fileWriter == null) {
      end(tail, null);
    } else if (!report().enteredFolder()) {
      fileWriter.abandon();
      end(tail, null);
    } else {
      var _ =
          fileWriter
              .finish()
              .thenAccept(failure -> loop.post(() -> end(tail, failure.orElse(null))));
    }
  }

  private void end(String tail, @Nullable String unwritten) {

    if (removal != null) {
      removal.destroyForcibly();
    }
    tasks.forget(this);
    Exit own = child.reap();
    Exit exit = exitOfMainStep == null ? own : exitOfMainStep;
    Long peak = memory.finish();
    Counters counters = Counters.NONE;
    String unmeasured = null;
    try {
      counters = start.cgroup().read().withPeak(peak);
    } catch (IOException e) {
      unmeasured = e.toString();
    }
    String folder = folder();
    if (folder == null && cause == null && exit.code() != null && counters.memoryKills() == 0) {
      cause =
          Cause.unlaunched(
              report().lacksOutputFile()
                  ? LaunchFailure.of(
                      "write the output to",
                      requireNonNull(start.file()).path(),
                      OutputFile.cause(tail))
                  : report().failure(start.command(), exit));
    }
    Integer signal = exit.signal();
    if (cause == null
        && signal != null
        && origins.containsKey(signal)
        && counters.memoryKills() == 0) {
      cause =
          new Cause(
              "signaled", "killed by " + Exit.signalName(signal) + ", " + origins.get(signal));
    }
    boolean clean = cause == null && Objects.equals(exit.code(), 0) && counters.memoryKills() == 0;
    if (clean && unwritten != null) {
      cause = new Cause("failed", "exited with code 0, but " + unwritten);
    }
    tasks.ended(
        new Ending(
            start.id(),
            loop.millis(),
            folder,
            exit,
            cause,
            counters,
            unmeasured,
            clean ? "" : tail,
            clock.pausedMillis()));
  }
}
