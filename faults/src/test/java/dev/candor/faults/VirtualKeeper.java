package dev.candor.faults;

import dev.candor.agent.attempt.KeeperLine;
import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.Message;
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
  private long leaseEnd;
  private Line line;

  private static final class Task {
    final AttemptId id;
    final boolean needsLease;
    final long graceMillis;
    Cause cause;
    Ending ending;

    Task(AttemptId id, Message start) {
      this.id = id;
      this.needsLease = Boolean.parseBoolean(start.text("needs_lease"));
      this.graceMillis = start.number("grace");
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

  private void obey(Message order) {
    switch (order.kind()) {
      case START -> start(AttemptId.parse(order.text("id")), order);
      case STOP -> {
        Task task = tasks.get(AttemptId.parse(order.text("id")));
        if (task != null && task.ending == null) {
          audit.toldToStop(task.id);
          stop(
              task,
              new Cause(order.text("cause"), order.text("message")),
              Math.min(task.graceMillis, order.number("longest_grace")));
        }
      }
      case LEASE -> leaseEnd = order.number("until");
      case FORGET ->
          tasks.computeIfPresent(
              AttemptId.parse(order.text("id")), (_, task) -> task.ending == null ? task : null);
      default -> throw new IllegalArgumentException("no order for a keeper: " + order.kind());
    }
  }

  private void start(AttemptId id, Message order) {
    Task task = new Task(id, order);
    if (tasks.putIfAbsent(id, task) != null) {
      return;
    }
    watchLease(task);
    if (task.ending == null) {
      world.note(host.name, "starts %s", id);
      audit.started(id, host.name, task.needsLease);
      tell(task);
      int code = world.oneIn(6) ? 1 : 0;
      long millis =
          world.oneIn(2)
              ? world.anyMillis(LONGEST_TASK_MILLIS)
              : world.dice.nextLong(LONGEST_TASK_MILLIS);
      world.after(millis, () -> end(task, code));
    }
  }

  private void watchLease(Task task) {
    if (task.needsLease && task.ending == null) {
      long left = leaseEnd - host.sinceBoot();
      if (left <= 0) {
        world.note(host.name, "kills %s, since its lease has run out", task.id);
        stop(task, Cause.lost("cut off"), 0);
      } else {
        world.after(Math.min(left, 100), () -> watchLease(task));
      }
    }
  }

  private void stop(Task task, Cause cause, long graceMillis) {
    task.cause = Objects.requireNonNullElse(task.cause, cause);
    if (graceMillis == 0) {
      end(task, 137);
    } else {
      world.after(world.anyMillis(graceMillis), () -> end(task, 143));
    }
  }

  private void end(Task task, int code) {
    if (task.ending == null) {
      task.ending =
          new Ending(
              task.id.toString(),
              host.wallMillis(),
              "/",
              new Exit(code, null, 0),
              task.cause,
              Counters.NONE,
              null,
              "");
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
              ? () -> to.listener.running(task.id, "/")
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
    public boolean send(Message message) {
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
