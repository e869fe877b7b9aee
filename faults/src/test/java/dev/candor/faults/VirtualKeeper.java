package dev.candor.faults;

import dev.candor.agent.attempt.KeeperLine;
import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.KeeperMessage;
import dev.candor.agent.keeper.Progress;
import dev.candor.agent.keeper.Start;
import dev.candor.agent.process.Exit;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The keeper of one boot, with tasks that only pass the time. It tells the audit what they do. */
final class VirtualKeeper {
  private static final long LONGEST_TASK_MILLIS = 15_000;

  private final World world;
  private final Host host;
  private final Audit audit;
  private final Map<AttemptId, Task> tasks = new LinkedHashMap<>();
  private final Map<AttemptId, KeeperMessage> deferred = new LinkedHashMap<>();
  private long leaseEnd;
  private long runUntil;
  private Line line;

  private static final class Task {
    final AttemptId id;
    final Start.CutOff cutOff;
    final long graceMillis;
    Cause cause;
    Ending ending;
    boolean paused;

    /** The exit that fell due in a pause. */
    Integer due;

    Task(AttemptId id, Start.CutOff cutOff, long graceMillis) {
      this.id = id;
      this.cutOff = cutOff;
      this.graceMillis = graceMillis;
    }
  }

  VirtualKeeper(World world, Host host, Audit audit) {
    this.world = world;
    this.host = host;
    this.audit = audit;
  }

  static Termination termination(Ending ending) {
    if (ending.cause() != null) {
      return Termination.valueOf(ending.cause().termination().toUpperCase(Locale.ROOT));
    }
    return ending.exit().code() == 0 ? Termination.SUCCEEDED : Termination.FAILED;
  }

  KeeperLine lineTo(Program agent) {
    deferred.clear();
    line = new Line(agent);
    return line;
  }

  boolean isIdle() {
    return tasks.values().stream().allMatch(task -> task.ending != null);
  }

  /** Its tasks die, and at worst none of its records had reached the disk. */
  void cutPower() {
    line = null;
    for (Task task : tasks.values()) {
      stop(task, Cause.lost("the power was cut"), 0);
      audit.mayBeForgotten(task.id);
    }
  }

  private void obey(KeeperMessage order) {
    switch (order.kind()) {
      case START -> start(AttemptId.parse(order.text("id")), order);
      case STOP -> {
        Task task = tasks.get(AttemptId.parse(order.text("id")));
        if (deferred.remove(AttemptId.parse(order.text("id"))) != null) {
          Cause cause = new Cause(order.text("cause"), order.text("message"));
          AttemptId id = AttemptId.parse(order.text("id"));
          Task unborn = new Task(id, Start.CutOff.KEEP, 0);
          tasks.put(id, unborn);
          stop(unborn, cause, 0);
        } else if (task != null && task.ending == null) {
          audit.toldToStop(task.id);
          stop(
              task,
              new Cause(order.text("cause"), order.text("message")),
              Math.min(task.graceMillis, order.number("longest_grace")));
        }
      }
      case LEASE -> renew(order);
      case FORGET ->
          tasks.computeIfPresent(
              AttemptId.parse(order.text("id")), (_, task) -> task.ending == null ? task : null);
      default -> throw new IllegalArgumentException("no order for a keeper: " + order.kind());
    }
  }

  private void renew(KeeperMessage lease) {
    leaseEnd = lease.number("until");
    runUntil = lease.number("run_until");
    for (Task task : tasks.values()) {
      if (task.paused && task.ending == null && timeLeft(task) > 0) {
        world.note(host.name, "thaws %s", task.id);
        task.paused = false;
        audit.resumed(task.id);
        watchLease(task);
        if (task.due != null) {
          end(task, task.due);
        }
      }
    }
    new LinkedHashMap<>(deferred).forEach(this::start);
  }

  private void start(AttemptId id, KeeperMessage order) {
    Task task = new Task(id, Start.CutOff.valueOf(order.text("cut_off")), order.number("grace"));
    if (tasks.containsKey(id)) {
      return;
    }
    if (timeLeft(task) <= 0) {
      deferred.put(id, order);
      return;
    }
    deferred.remove(id);
    tasks.put(id, task);
    world.note(host.name, "starts %s", id);
    audit.started(id, host.name, task.cutOff != Start.CutOff.KEEP);
    watchLease(task);
    tell(task);
    int code = world.oneIn(6) ? 1 : 0;
    long millis =
        world.oneIn(2)
            ? world.anyMillis(LONGEST_TASK_MILLIS)
            : world.dice.nextLong(LONGEST_TASK_MILLIS);
    world.after(millis, () -> exit(task, code));
  }

  private long timeLeft(Task task) {
    return switch (task.cutOff) {
      case KEEP -> Long.MAX_VALUE;
      case PAUSE -> runUntil - host.sinceBoot();
      case STOP -> leaseEnd - host.sinceBoot();
    };
  }

  private void watchLease(Task task) {
    if (task.cutOff == Start.CutOff.KEEP || task.ending != null) {
      return;
    }
    if (timeLeft(task) > 0) {
      world.after(Math.min(timeLeft(task), 100), () -> watchLease(task));
    } else if (task.cutOff == Start.CutOff.PAUSE) {
      world.note(host.name, "pauses %s, since its lease has run out", task.id);
      task.paused = true;
      audit.paused(task.id);
    } else {
      world.note(host.name, "kills %s, since its lease has run out", task.id);
      stop(task, Cause.lost("cut off"), 0);
    }
  }

  private void stop(Task task, Cause cause, long graceMillis) {
    task.cause = Objects.requireNonNullElse(task.cause, cause);
    if (graceMillis == 0) {
      end(task, 137);
    } else {
      world.after(world.anyMillis(graceMillis), () -> exit(task, 143));
    }
  }

  private void exit(Task task, int code) {
    if (task.paused) {
      task.due = code;
    } else {
      end(task, code);
    }
  }

  private void end(Task task, int code) {
    if (task.ending == null) {
      task.ending =
          new Ending(
              task.id.toString(),
              host.nodeMillis(),
              "/",
              new Exit(code, null, 0),
              task.cause,
              Counters.NONE,
              null,
              "",
              0);
      world.note(host.name, "%s ends as %s", task.id, termination(task.ending).code());
      audit.exited(task.id, termination(task.ending));
      tell(task);
    }
  }

  private void tell(Task task) {
    Line to = line;
    Ending ending = task.ending;
    if (to != null && to.attached) {
      to.pass(
          ending == null
              ? () -> to.listener.running(task.id, new Progress("/", 0, null, true))
              : () -> to.listener.ended(task.id, ending));
    }
  }

  /** What is still on its way, in either direction, dies with the agent. */
  private final class Line implements KeeperLine {
    private final Program agent;
    private Listener listener;
    private long lastArrival;
    private boolean attached;
    private boolean ready;

    Line(Program agent) {
      this.agent = agent;
    }

    @Override
    public void listen(Listener one) {
      listener = one;
      agent.after(
          world.anyMillis(500),
          () -> {
            attached = true;
            tasks.values().forEach(VirtualKeeper.this::tell);
            Set<String> known = new LinkedHashSet<>();
            tasks.keySet().forEach(id -> known.add(id.toString()));
            pass(
                () -> {
                  ready = true;
                  one.ready(known);
                });
          });
    }

    @Override
    public boolean send(KeeperMessage message) {
      if (ready) {
        pass(() -> obey(message));
      }
      return ready;
    }

    @Override
    public void renew() {}

    void pass(Runnable arrival) {
      lastArrival = Math.max(lastArrival, world.now() + world.anyMillis(50));
      agent.after(lastArrival - world.now(), arrival);
    }
  }
}
