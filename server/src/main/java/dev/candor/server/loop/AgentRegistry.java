package dev.candor.server.loop;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Message;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Refusal;
import dev.candor.scheduler.Scheduler;
import dev.candor.server.backlog.Inheritances;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Stands between the scheduler and the agents: who speaks for which node, and what to tell it. */
final class AgentRegistry {

  private final String cluster;
  private final long epoch;
  private final boolean isOrchestrated;
  private final Scheduler scheduler;
  private final Consumer<Write> writes;
  private final HeartbeatTracker heartbeats;
  private final Map<String, String> identities;
  private final LiveAttempts attempts;
  private final Map<String, Session> sessions = new LinkedHashMap<>();

  /** Those that get orders at the end of this turn. */
  private Set<Session> due = new LinkedHashSet<>();

  private final List<Runnable> farewells = new ArrayList<>();

  /** Where other machines reach this one, once an agent has come from there. */
  private @Nullable String ownAddress;

  private boolean needsProof;
  private final UnreturnedNodes unreturned;
  private boolean promiseIsStored;

  AgentRegistry(
      Loaded loaded,
      Scheduler scheduler,
      Consumer<Write> writes,
      LongSupplier steadyMillis,
      boolean orchestrated,
      @Nullable String whereabouts,
      long now) {
    this.cluster = loaded.cluster();
    this.epoch = loaded.epoch();
    this.isOrchestrated = orchestrated;
    this.scheduler = scheduler;
    this.writes = writes;
    this.identities = new HashMap<>(loaded.identities());
    List<String> connected =
        loaded.state().nodes().stream()
            .filter(Node::connected)
            .filter(node -> !orchestrated || !node.spec().abilities().runsPods())
            .map(node -> node.spec().name())
            .toList();
    this.heartbeats =
        new HeartbeatTracker(
            connected, loaded.state().config().nodeTimeout().toMillis(), steadyMillis, now);
    this.attempts = new LiveAttempts(loaded.state(), scheduler, writes);
    // No clock says how much of it the last server waited out, so it begins again.
    heartbeats.promise(attempts.nodesThatStopTasks(), loaded.promisedMillis());
    promiseIsStored = loaded.promisedMillis() > 0;
    unreturned =
        new UnreturnedNodes(
            loaded, whereabouts, attempts.nodesThatStopTasks(), writes, steadyMillis);
  }

  boolean hello(AgentLink link, AgentHello greeting, long now) {
    String name = greeting.node().name();
    needsProof = true;
    String objection = objection(greeting, now);
    if (objection != null) {
      farewells.add(() -> link.send(new ServerMessage.Refused(objection)));
      farewells.add(link::close);
      return false;
    }
    if (!greeting.identityHash().equals(identities.put(name, greeting.identityHash()))) {
      writes.accept(new Write.NodeBound(name, greeting.identityHash()));
    }
    connect(greeting, now);
    if (greeting.isOutdated()) {
      scheduler.nodeFault(name, Node.OUTDATED, now);
    }
    heartbeats.heard(name);
    unreturned.release(name);
    dismiss(name);
    Session session = new Session(cluster, epoch, greeting, link);
    sessions.put(name, session);
    due.add(session);
    return true;
  }

  /** The members of a gang on other machines could not reach this one at its loopback address. */
  private void connect(AgentHello greeting, long now) {
    if (ownAddress == null && greeting.way().serverAddress() != null) {
      ownAddress = greeting.way().serverAddress();
      for (Session session : sessions.values()) {
        if (session.greeting().way().local()) {
          scheduler.nodeConnected(session.greeting().node().withAddress(ownAddress), now);
        }
      }
    }
    NodeSpec node = greeting.node();
    if (greeting.way().local()) {
      // After a restart, the other nodes count as up before they have come back.
      Optional<String> earlier =
          scheduler
              .inspect(now)
              .node(node.name())
              .map(known -> known.spec().address())
              .filter(_ -> heartbeats.watchesOtherThan(greeting.node().name()));
      node =
          node.withAddress(
              Optional.ofNullable(ownAddress).or(() -> earlier).orElse(node.address()));
    }
    scheduler.nodeConnected(node, now);
  }

  private @Nullable String objection(AgentHello greeting, long now) {
    if (greeting.cluster() != null && !greeting.cluster().equals(cluster)) {
      return "this agent's data folder belongs to another cluster; start it with an empty folder"
          + " (--data), or point it at its own server";
    }
    String name = greeting.node().name();
    if (greeting.node().abilities().runsPods() || runsPods(name, now)) {
      return "the name %s belongs to a node of Kubernetes; choose another with --name"
          .formatted(name);
    }
    String bound = identities.get(name);
    if (bound == null
        || bound.equals(greeting.identityHash())
        || (greeting.admin() && !heartbeats.watches(name))) {
      return null;
    }
    return ("the name %s belongs to an agent with another data folder; choose another with --name,"
            + " or take it over with an admin's token once that node is down")
        .formatted(name);
  }

  boolean report(AgentLink link, String node, AgentMessage.Report report, long now) {
    Session session = sessions.get(node);
    if (session == null || !session.link().equals(link)) {
      return false; // The agent says it all again after its next welcome.
    }
    heartbeats.heard(node);
    needsProof |= attempts.stopsTasks(node) && !session.greeting().way().alone();
    session.heard(report.stamp());
    due.add(session);
    scheduler.nodeFault(
        node, session.greeting().isOutdated() ? Node.OUTDATED : report.fault(), now);
    // An agent measures use at each heartbeat, and reports only what has changed.
    long quietUntil = Math.min(session.reported(now), now - heartbeats.heartbeat());
    report.running().forEach(running -> attempts.running(node, running, quietUntil, now));
    for (AgentMessage.Ended ended : report.ended()) {
      attempts.ended(node, ended, quietUntil, now);
      if (ended.silent()) {
        session.confirm(ended.id());
      }
    }
    return true;
  }

  /** The output of these attempts is in the store, so the agent may let go of them. */
  boolean copied(AgentLink link, String node, List<AttemptId> ids) {
    Session session = sessions.get(node);
    if (session == null || !session.link().equals(link)) {
      return false;
    }
    ids.forEach(session::confirm);
    due.add(session);
    return true;
  }

  /** The agent has stopped its tasks and left, so there is no point in waiting for the timeout. */
  boolean goodbye(AgentLink link, String node, long now) {
    Session session = sessions.get(node);
    if (session == null || !session.link().equals(link)) {
      return false;
    }
    heartbeats.forget(node);
    scheduler.nodeLost(node, AgentMessage.GOODBYE, now);
    dismiss(node);
    return true;
  }

  void remove(String node, String by, long now) {
    if (unreturned.release(node)) {
      scheduler.nodeLost(node, "given up by " + by, now);
    }
    scheduler.removeNode(node, by, now);
    identities.remove(node);
    writes.accept(new Write.NodeUnbound(node));
    heartbeats.forget(node);
    Session session = sessions.get(node);
    if (session != null) {
      String sentence =
          "node %s was removed by %s; start its agent again to join anew".formatted(node, by);
      farewells.add(() -> session.link().send(new ServerMessage.Refused(sentence)));
    }
    dismiss(node);
  }

  /**
   * Whether this turn's orders must wait for a commit, which proves that no other server has taken
   * over. A deposed server would otherwise have an agent kill attempts that it does not know of, or
   * keep alive one that must be dead before it is replaced.
   */
  boolean takeNeedForProof() {
    boolean needed = needsProof;
    needsProof = false;
    return needed;
  }

  /**
   * Throws a {@link Refusal} unless the attempt's node can be told of a signal, a step or a new
   * limit.
   */
  void checkSteerable(Attempt attempt, long now) {
    Session session = sessions.get(attempt.node());
    String obstacle;
    if (isPod(attempt, now)) {
      if (scheduler.inspect(now).groupOf(attempt.id()).map(GroupSpec::image).isPresent()) {
        return;
      }
      obstacle = "is a pod that Candor did not make; use kubectl";
    } else if (session == null || session.link().isClosing()) {
      obstacle =
          "runs on node " + attempt.node() + ", which is not connected; try again when it is back";
    } else if (session.greeting().isOutdated() || !attempts.isSteerable(attempt.id())) {
      obstacle =
          "was started by an agent of an earlier version, and can only be stopped; 'candor requeue' starts it anew";
    } else {
      return;
    }
    throw new Refusal(
        Refusal.Kind.CONFLICT,
        Message.format(
            "task %s of %s %s", attempt.id().task(), Message.job(attempt.id().job()), obstacle));
  }

  boolean isPod(Attempt attempt, long now) {
    return isOrchestrated && runsPods(attempt.node(), now);
  }

  private boolean runsPods(String name, long now) {
    return scheduler
        .inspect(now)
        .node(name)
        .filter(node -> node.spec().abilities().runsPods())
        .isPresent();
  }

  LiveAttempts attempts() {
    return attempts;
  }

  void setTimeout(Duration timeout) {
    Set<String> counting =
        timeout.toMillis() < heartbeats.timeout() ? attempts.nodesThatStopTasks() : Set.of();
    if (!counting.isEmpty()) {
      // A node that is cut off cannot learn of the change, and halts its tasks by the old timeout.
      heartbeats.promise(counting, heartbeats.timeout());
      writes.accept(new Write.TimeoutPromised(heartbeats.promisedMillis()));
      promiseIsStored = true;
    }
    if (timeout.toMillis() != heartbeats.timeout()) {
      heartbeats.setTimeout(timeout.toMillis());
      due.addAll(sessions.values()); // Agents must learn the new interval of heartbeats at once.
    }
  }

  void advance(long now) {
    heartbeats.advance(now);
    unreturned.advance();
    if (promiseIsStored && heartbeats.promisedMillis() == 0) {
      writes.accept(new Write.TimeoutPromised(0));
      promiseIsStored = false;
    }
  }

  OptionalLong nextCheck() {
    return heartbeats.nextCheck();
  }

  void loseSilentNodes(long now) {
    for (String node : heartbeats.takeExpired(unreturned::has)) {
      scheduler.nodeLost(node, "silent for " + Durations.format(heartbeats.timeout()), now);
      dismiss(node);
    }
  }

  private void dismiss(String node) {
    Session session = sessions.remove(node);
    if (session != null) {
      due.remove(session);
      farewells.add(session.link()::close);
    }
  }

  /** What to tell the agents once this turn's events are committed. */
  List<Runnable> orders(
      List<Event> events, Inspector inspector, Inheritances inheritances, long now) {
    for (Event event : events) {
      if (event instanceof Event.AttemptStarted started) {
        attempts.add(started.job(), started.attempt());
        changed(started.attempt());
      } else if (event instanceof Event.StopOrdered stop) {
        changed(stop.attempt());
      } else if (event instanceof Event.AttemptEnded ended) {
        attempts.free(ended, now);
      } else if (event instanceof Event.JobUpdated(_, Job job, _)
          && inspector.attemptOf(job.id(), null).isPresent()) {
        inspector.running(job.id(), null).forEach(this::retimed);
      }
    }
    List<Runnable> effects = new ArrayList<>(farewells);
    for (Session session : due) {
      List<ServerMessage> messages =
          session.takeMessages(
              inspector, inheritances, heartbeats.heartbeat(), heartbeats.timeout());
      effects.add(() -> messages.forEach(session.link()::send));
    }
    farewells.clear();
    due = new LinkedHashSet<>(); // Clearing would cost as much as the most that it ever held.
    return effects;
  }

  private void retimed(Attempt attempt) {
    Session session = sessions.get(attempt.node());
    if (session != null) {
      session.retimed(attempt.id());
      due.add(session);
    }
  }

  /** A node that is away for the moment is brought up to date by its next hello. */
  private void changed(Attempt attempt) {
    Session session = sessions.get(attempt.node());
    if (session != null) {
      session.changed(attempt.id());
      due.add(session);
    }
  }
}
