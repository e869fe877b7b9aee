package dev.candor.server.agents;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.event.Event;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.TaskToken;
import dev.candor.model.step.StepLine;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import dev.candor.server.loop.JobCommands;
import dev.candor.server.loop.Observer;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The open connections of agents. */
public final class Connections implements Observer {
  private static final Duration TIME_TO_RETURN = Duration.ofSeconds(8);
  private static final Duration PAUSE = Duration.ofMillis(50);

  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final Map<String, Connection> byNode = new ConcurrentHashMap<>();

  /** By node, the secrets with which agents sign their tasks' tokens. */
  private final Map<String, String> identities = new ConcurrentHashMap<>();

  private final BooleanSupplier leads;
  private volatile long loadedAt = System.nanoTime();

  /** Nothing is sent to any agent unless this server is sure that it leads. */
  public Connections(BooleanSupplier leads) {
    this.leads = leads;
  }

  boolean maySend() {
    return leads.getAsBoolean();
  }

  /** Asks a node for a part of what an attempt wrote. Empty if it is not there to answer. */
  public Optional<AgentMessage.Output> readOutput(
      Attempt attempt, OutputStreamName stream, long offset, int limit) {
    return Optional.ofNullable(byNode.get(attempt.node()))
        .flatMap(node -> node.readOutput(attempt.id(), stream, offset, limit));
  }

  /** Returns the nodes that did not answer. */
  public List<String> signal(List<Attempt> attempts, TaskSignal signal) {
    Map<String, CompletableFuture<Optional<AgentMessage>>> answers = new TreeMap<>();
    attempts.stream()
        .collect(
            Collectors.groupingBy(
                Attempt::node, Collectors.mapping(Attempt::id, Collectors.toList())))
        .forEach(
            (node, ids) -> {
              Connection connection = byNode.get(node);
              answers.put(
                  node,
                  connection == null
                      ? CompletableFuture.completedFuture(Optional.empty())
                      : connection.ask(number -> new ServerMessage.Signal(number, ids, signal)));
            });
    return answers.entrySet().stream()
        .filter(answer -> answer.getValue().join().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Empty if its node is not connected. The listener hears the agent, and must not block. */
  public Optional<StepLine> openStep(
      String id,
      JobCommands.StepTarget target,
      StepMessage.Open open,
      Consumer<StepMessage> listener) {
    return Optional.ofNullable(byNode.get(target.attempt().node()))
        .map(connection -> new AgentStepLine(connection, id, target, open, listener));
  }

  /**
   * Whether its node's agent has signed it. Empty if that has not been heard since this server
   * started.
   */
  public Optional<Boolean> isGenuine(TaskToken token) {
    return Optional.ofNullable(identities.get(token.node())).map(token::isSignedBy);
  }

  /** Gives a node the time to find a server that has only just come to lead, and says if it has. */
  public boolean awaitReturn(String node) {
    while (System.nanoTime() - loadedAt < TIME_TO_RETURN.toNanos()
        && !Thread.currentThread().isInterrupted()) {
      if (byNode.containsKey(node)) {
        return true;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return false;
  }

  void opened(Connection connection) {
    open.add(connection);
  }

  void welcomed(String node, String identity, Connection connection) {
    identities.put(node, identity);
    byNode.put(node, connection);
  }

  void closed(@Nullable String node, Connection connection) {
    open.remove(connection);
    if (node != null) {
      byNode.remove(node, connection);
    }
  }

  /** A new epoch begins with new hellos, which bring every agent up to date. */
  @Override
  public void loaded(Loaded loaded, long now) {
    loadedAt = System.nanoTime();
    open.forEach(Connection::close);
  }

  @Override
  public void dropped(long now) {
    open.forEach(Connection::close);
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    for (Write write : writes) {
      if (write instanceof Write.TokenRevoked(String id)) {
        open.stream()
            .filter(connection -> connection.token().equals(id))
            .forEach(connection -> connection.refuse(AgentSocket.REVOKED));
      }
    }
  }
}
