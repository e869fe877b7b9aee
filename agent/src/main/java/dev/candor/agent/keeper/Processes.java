package dev.candor.agent.keeper;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.loop.Loop;
import dev.candor.agent.process.Child;
import dev.candor.agent.process.Contained;
import dev.candor.agent.process.ExitHold;
import dev.candor.agent.process.ProcessTree;
import dev.candor.agent.process.Signal;
import dev.candor.agent.process.Stopped;
import dev.candor.agent.step.TaskSteps;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the processes of one attempt, in its container too, and the signals that they get. */
final class Processes {
  private static final long LONGEST_RESTOP_MILLIS = 1_000;

  private final Loop loop;
  private final Child child;
  private final TaskSteps steps;
  private final Cgroup cgroup;
  private final ProcessTree family;
  private final @Nullable Contained contained;
  private final Stopped stopped = new Stopped();
  private Loop.Timer restop = Loop.Timer.NONE;
  private @Nullable ExitHold hold;
  private boolean paused;

  Processes(Loop loop, Start start, Child child, TaskSteps steps, LongSupplier othersBegan) {
    this.steps = steps;
    this.loop = loop;
    this.child = child;
    cgroup = start.cgroup();
    family = new ProcessTree(child.leader(), start.mark(), othersBegan);
    contained = start.container() == null ? null : new Contained(start.container().idFile());
  }

  /** Of a container, these are its client and what that has started. */
  private List<Integer> own() {
    if (cgroup.folders().isEmpty()) {
      return Stream.concat(family.members().stream(), steps.processes().stream())
          .distinct()
          .toList();
    }
    Set<Integer> members = new LinkedHashSet<>(cgroup.members());
    if (!child.hasExited()) {
      members.add(child.pid()); // The child may not have entered its cgroup yet.
    }
    return List.copyOf(members);
  }

  private List<Integer> inContainer() {
    return contained == null ? List.of() : contained.members();
  }

  List<Integer> all() {
    return Stream.concat(own().stream(), inContainer().stream()).distinct().toList();
  }

  /** False while a container is yet to start. */
  boolean haveBegun() {
    return contained == null || !inContainer().isEmpty();
  }

  void signal(int number) {
    List<Integer> members = new ArrayList<>(contained == null ? own() : inContainer());
    members.removeAll(Set.copyOf(steps.processesOnTerminals()));
    Signal.deliver(number, members);
  }

  void signalMain(int number) {
    (contained == null ? Stream.of(child.pid()) : inContainer().stream().limit(1))
        .forEach(pid -> Signal.send(number, pid));
  }

  /** Sends each one SIGTERM, which a paused one meets when it goes on. */
  void terminate() {
    List<Integer> members = contained == null ? own() : inContainer();
    if (contained != null && members.isEmpty()) {
      members = List.of(child.pid()); // The client gives up, or passes the signal on.
    } else if (contained != null) {
      hold = new ExitHold(members.getFirst());
    }
    members.forEach(Signal.TERM::send);
    steps.hangUpTerminals();
    if (!paused) {
      members.forEach(Signal.CONT::send);
    }
  }

  /** A container's monitor stays for as long as its end is held back, so it does not count. */
  boolean areGone() {
    if (hold != null && inContainer().isEmpty()) {
      hold.release();
    }
    return own().isEmpty();
  }

  /** Returns whether any was alive. Repeat it until none is. A paused one dies as it stands. */
  boolean kill() {
    restop.cancel();
    // Looking first, while each still has the parent by which it is found.
    List<Integer> found = new ArrayList<>(paused || hold != null ? inContainer() : List.of());
    if (cgroup.folders().isEmpty()) {
      found.addAll(own());
    }
    child.killGroup();
    found.forEach(Signal.KILL::send);
    if (hold != null) {
      hold.release();
    }
    return cgroup.kill() || !found.isEmpty();
  }

  void pause() {
    paused = true;
    if (!cgroup.freeze(true)) {
      stopAll(2);
    }
  }

  /** Again and again, for one that was being forked or started, or was continued by another. */
  private void stopAll(long nextMillis) {
    stopped.add(all());
    restop = loop.after(nextMillis, () -> stopAll(Math.min(2 * nextMillis, LONGEST_RESTOP_MILLIS)));
  }

  void resume() {
    paused = false;
    restop.cancel();
    cgroup.freeze(false);
    stopped.continueAll();
  }
}
