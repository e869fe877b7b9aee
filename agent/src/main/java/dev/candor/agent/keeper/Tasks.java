package dev.candor.agent.keeper;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Child;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.process.Poller;
import dev.candor.agent.process.Wiring;
import dev.candor.agent.step.TaskSteps;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out the agent's orders, and needs no agent to see them through. It runs on the loop. */
final class Tasks {
  private final Loop loop;
  private final Records records;
  private final DeathWatch deathWatch;
  private final Poller events = new Poller("keeper-events");
  private final Poller output = new Poller("keeper-output");
  private final Map<String, Task> running = new LinkedHashMap<>();
  private final Lease lease;

  /**
   * Those that came too late for their lease. They have no record, so an agent orders them anew.
   */
  private final Map<String, Start> deferred = new LinkedHashMap<>();

  private @Nullable Channel agent;
  private @Nullable Cause closing;

  Tasks(Loop loop, Records records, DeathWatch deathWatch) {
    this.loop = loop;
    this.lease = new Lease(loop);
    this.records = records;
    this.deathWatch = deathWatch;
  }

  void attach(Channel channel) {
    agent = channel;
    records.all().forEach(channel::send);
    channel.send(
        new KeeperMessage(KeeperMessage.Kind.READY).with("version", KeeperMessage.VERSION));
  }

  void detach() {
    agent = null;
    deferred.clear();
  }

  boolean hasAgent() {
    return agent != null;
  }

  boolean isEmpty() {
    return running.isEmpty();
  }

  void obey(KeeperMessage order) {
    Task task = running.get(order.text("id"));
    switch (order.kind()) {
      case START -> start(Start.of(order));
      case STOP -> {
        if (task != null) {
          task.stop(
              requireNonNull(Cause.of(order)),
              Math.min(task.start().graceMillis(), order.number("longest_grace")));
        } else if (deferred.remove(order.text("id")) != null) {
          ended(Ending.of(order.text("id"), loop.millis(), requireNonNull(Cause.of(order))));
        }
      }
      case LEASE -> {
        lease.renew(order);
        List<Start> waiting = List.copyOf(deferred.values());
        deferred.clear();
        waiting.forEach(this::start);
      }
      case FORGET -> {
        if (task == null && records.knows(order.text("id"))) {
          remember(order);
        }
      }
      case SIGNAL ->
          Stream.ofNullable(task)
              .forEach(
                  one ->
                      one.signal(
                          (int) order.number("signal"), "which was sent with 'candor signal'"));
      case LIMIT -> {
        Start.TimeLimit limit = requireNonNull(Start.TimeLimit.of(order));
        Stream.ofNullable(task).forEach(one -> one.limit(limit));
      }
      case RUNNING, ENDED, READY -> {}
    }
  }

  /** The record comes first: the agent takes an attempt that has none for one that never began. */
  private void start(Start start) {
    if (records.knows(start.id())) {
      return;
    }
    if (closing == null && !lease.allows(start.cutOff())) {
      deferred.put(start.id(), start);
      return;
    }
    Cause obstacle = closing;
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
      ended(Ending.of(start.id(), loop.millis(), obstacle));
      return;
    }
    OutputFileWriter fileWriter = null;
    Wiring wiring = new Wiring.Silent();
    try {
      fileWriter = start.file() == null ? null : new OutputFileWriter(start.file());
      wiring = start.stdin() ? Wiring.Piped.open() : wiring;
      watch(
          new Task(
              this,
              loop,
              start,
              Child.start(
                  start.command(),
                  start.cgroup().entrances(),
                  start.file(),
                  wiring,
                  pid -> deathWatch.guard(pid, start)),
              fileWriter,
              wiring));
    } catch (LaunchFailure e) {
      if (wiring instanceof Wiring.Piped pipe) {
        pipe.feed().close();
      }
      if (fileWriter != null) {
        fileWriter.abandon();
      }
      ended(Ending.of(start.id(), loop.millis(), Cause.unlaunched(e)));
    }
  }

  private void watch(Task task) {

    running.put(task.start().id(), task);
    remember(task.record());
    task.watch(events, output);
    lease.add(task);
  }

  Optional<TaskSteps> stepsOf(String id) {
    return Optional.ofNullable(running.get(id)).map(Task::steps);
  }

  DeathWatch deathWatch() {
    return deathWatch;
  }

  /** Kills every task, and starts no more. */
  void close(Cause cause) {
    closing = cause;
    List.copyOf(running.values()).forEach(task -> task.stop(cause, 0));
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
    lease.remove(task);
    deathWatch.release(task.leader().pid());
  }

  void ended(Ending ending) {
    tell(ending.message());
  }

  void remember(KeeperMessage record) {
    var _ = records.write(record);
  }

  void tell(KeeperMessage record) {
    remember(record);
    if (agent != null) {
      agent.send(record);
    }
  }
}
