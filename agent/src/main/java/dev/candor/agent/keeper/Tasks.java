package dev.candor.agent.keeper;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Child;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.process.Linux;
import dev.candor.agent.process.Poller;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out the agent's orders, and needs no agent to see them through. It runs on the loop. */
final class Tasks {
  /** The loop's own clock stands still while the machine is suspended, so it cannot sleep long. */
  private static final long LEASE_CHECK_MILLIS = 100;

  private static final Cause LEASE_ENDED =
      Cause.lost(
          "its node had lost touch with the server, and killed it as on_disconnect: stop asks");

  private final Loop loop;
  private final Records records;
  private final Sentinel sentinel;
  private final Poller events = new Poller("keeper-events");
  private final Poller output = new Poller("keeper-output");
  private final Map<String, Task> running = new LinkedHashMap<>();
  private final Set<Task> leased = new LinkedHashSet<>();
  private Loop.Timer leaseCheck = Loop.Timer.NONE;
  private long leaseEnd;
  private @Nullable Channel agent;
  private @Nullable Cause closing;

  Tasks(Loop loop, Records records, Sentinel sentinel) {
    this.loop = loop;
    this.records = records;
    this.sentinel = sentinel;
  }

  void attach(Channel channel) {
    agent = channel;
    records.all().forEach(channel::send);
    channel.send(new Message(Message.Kind.READY).with("version", Message.VERSION));
  }

  void detach() {
    agent = null;
  }

  boolean hasAgent() {
    return agent != null;
  }

  boolean isEmpty() {
    return running.isEmpty();
  }

  void obey(Message order) {
    Task task = running.get(order.text("id"));
    switch (order.kind()) {
      case START -> start(Start.of(order));
      case STOP -> {
        if (task != null) {
          task.stop(
              requireNonNull(Cause.of(order)),
              Math.min(task.start().graceMillis(), order.number("longest_grace")));
        }
      }
      case LEASE -> leaseEnd = order.number("until");
      case FORGET -> {
        if (task == null && records.knows(order.text("id"))) {
          remember(order);
        }
      }
      case RUNNING, ENDED, READY -> {}
    }
  }

  /** The record comes first: the agent takes an attempt that has none for one that never began. */
  private void start(Start start) {
    if (records.knows(start.id())) {
      return;
    }
    Cause obstacle =
        start.needsLease() && Linux.millisSinceBoot() >= leaseEnd ? LEASE_ENDED : closing;
    if (obstacle == null) {
      obstacle =
          records
              .write(Leftovers.record(start))
              .map(
                  failure ->
                      Cause.unlaunched("the node cannot write its files: " + failure.getMessage()))
              .orElse(null);
    }
    if (obstacle != null) {
      ended(Ending.of(start.id(), obstacle));
      return;
    }
    try {
      watch(new Task(this, loop, start, Child.start(start.command(), start.cgroup().entrances())));
    } catch (LaunchFailure e) {
      ended(Ending.of(start.id(), Cause.unlaunched(requireNonNull(e.getMessage()))));
    }
  }

  private void watch(Task task) {
    sentinel.guard(task.leader().pid(), task.start());
    running.put(task.start().id(), task);
    remember(task.record());
    task.watch(events, output);
    if (task.start().needsLease()) {
      leased.add(task);
      checkLease();
    }
  }

  private void checkLease() {
    leaseCheck.cancel();
    long left = leaseEnd - Linux.millisSinceBoot();
    if (left <= 0) {
      leased.forEach(task -> task.stop(LEASE_ENDED, 0));
      leased.clear();
    } else if (!leased.isEmpty()) {
      leaseCheck = loop.after(Math.min(left, LEASE_CHECK_MILLIS), this::checkLease);
    }
  }

  /** Kills every task, and starts no more. */
  void close(Cause cause) {
    closing = cause;
    running.values().forEach(task -> task.stop(cause, 0));
  }

  /** In ticks since boot. */
  long earliestStartBut(Task one) {
    return running.values().stream()
        .filter(task -> !task.equals(one))
        .mapToLong(task -> task.leader().startTicks())
        .min()
        .orElse(Long.MAX_VALUE);
  }

  void forget(Task task) {
    running.remove(task.start().id());
    leased.remove(task);
    sentinel.release(task.leader().pid());
  }

  void ended(Ending ending) {
    tell(ending.message());
  }

  void remember(Message record) {
    var _ = records.write(record);
  }

  void tell(Message record) {
    remember(record);
    if (agent != null) {
      agent.send(record);
    }
  }
}
