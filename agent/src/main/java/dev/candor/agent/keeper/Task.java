package dev.candor.agent.keeper;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Child;
import dev.candor.agent.process.Exit;
import dev.candor.agent.process.Family;
import dev.candor.agent.process.Leader;
import dev.candor.agent.process.Linux;
import dev.candor.agent.process.Poller;
import dev.candor.agent.process.Signal;
import dev.candor.agent.process.StartReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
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

  private final Tasks tasks;
  private final Loop loop;
  private final Start start;
  private final Child child;
  private final Family family;
  private final Capture stdout;
  private final Capture stderr;
  private final List<Loop.Timer> timers = new ArrayList<>();
  private Poller.Watch reportWatch = () -> {};
  private Poller.Watch exitWatch = () -> {};
  private Loop.Timer sweep = Loop.Timer.NONE;
  private long sweepMillis;
  private @Nullable StartReport report;
  private @Nullable Cause cause;
  private @Nullable Process removal;
  private boolean stopping;
  private long killAt = Long.MAX_VALUE;
  private @Nullable Long killedAt;
  private boolean ended;

  Task(Tasks tasks, Loop loop, Start start, Child child) {
    this.tasks = tasks;
    this.loop = loop;
    this.start = start.withoutWords();
    this.child = child;
    family = new Family(child.leader(), start.mark(), () -> tasks.earliestStartBut(this));
    stdout =
        new Capture(
            child.stdout(), new SegmentWriter(start.output(), "stdout", start.outputBytes()));
    stderr =
        new Capture(
            child.stderr(), new SegmentWriter(start.output(), "stderr", start.outputBytes()));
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
      timers.add(
          loop.after(
              limit.millis(),
              () -> stop(new Cause("timed_out", limit.message()), start.graceMillis())));
    }
  }

  Start start() {
    return start;
  }

  Leader leader() {
    return child.leader();
  }

  /** What the agent, and the next keeper, need to know. */
  Message record() {
    Message record =
        Leftovers.record(start)
            .with("pid", child.pid())
            .with("ticks", child.leader().startTicks())
            .with("folder", report == null ? null : folder());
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
        .map(own -> Objects.requireNonNullElse(start.containerFolder(), own))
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
      if (graceMillis > 0) {
        // A container's client passes the signal on, and its task must get only one.
        List<Integer> members = start.containerFolder() == null ? members() : List.of(child.pid());
        members.forEach(Signal.TERM::send);
        members.forEach(Signal.CONT::send);
      }
      tasks.remember(record());
    }
    long deadline = Linux.millisSinceBoot() + Math.min(graceMillis, Long.MAX_VALUE / 2);
    if (deadline < killAt) {
      killAt = deadline;
      timers.add(loop.after(graceMillis, this::kill));
    }
  }

  private List<Integer> members() {
    if (start.cgroup().folders().isEmpty()) {
      return family.members();
    }
    Set<Integer> members = new LinkedHashSet<>(start.cgroup().members());
    if (!child.hasExited()) {
      members.add(child.pid()); // It may not have entered yet.
    }
    return List.copyOf(members);
  }

  private void kill() {
    if (killedAt == null) {
      killedAt = Linux.millisSinceBoot();
      sweepMillis = 0;
      Remover remover = start.remover();
      removal = remover == null ? null : remover.start().orElse(null);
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
    if (killed == null && (!stopping || members().isEmpty())) {
      kill();
      return;
    }
    if (killed != null) {
      boolean busy = killMembers() || (removal != null && removal.isAlive());
      if (exited && (!busy || Linux.millisSinceBoot() - killed > LONGEST_DEATH_MILLIS)) {
        end();
        return;
      }
    }
    sweepMillis = Math.clamp(2 * sweepMillis, 2, LONGEST_SWEEP_MILLIS);
    sweep = loop.after(sweepMillis, this::sweep);
  }

  private boolean killMembers() {
    // Looking first, while each still has the parent by which it is found.
    List<Integer> family = start.cgroup().folders().isEmpty() ? members() : List.of();
    child.killGroup();
    family.forEach(Signal.KILL::send);
    return start.cgroup().kill() || !family.isEmpty();
  }

  private void end() {
    ended = true;
    timers.forEach(Loop.Timer::cancel);
    exitWatch.forget();
    if (removal != null) {
      removal.destroyForcibly();
    }
    tasks.forget(this);
    Exit exit = child.reap();
    stdout.finish();
    String tail = stderr.finish();
    Counters counters = Counters.NONE;
    String unmeasured = null;
    try {
      counters = start.cgroup().read();
    } catch (IOException e) {
      unmeasured = e.toString();
    }
    String folder = folder();
    if (folder == null && cause == null && exit.code() != null && counters.memoryKills() == 0) {
      cause =
          Cause.unlaunched(requireNonNull(report().failure(start.command(), exit).getMessage()));
    }
    boolean clean = cause == null && Objects.equals(exit.code(), 0) && counters.memoryKills() == 0;
    tasks.ended(
        new Ending(
            start.id(),
            System.currentTimeMillis(),
            folder,
            exit,
            cause,
            counters,
            unmeasured,
            clean ? "" : tail));
  }
}
