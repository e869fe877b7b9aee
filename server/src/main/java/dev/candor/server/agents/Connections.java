package dev.candor.server.agents;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.event.Event;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.server.loop.Observer;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The open connections of agents. */
public final class Connections implements Observer {
  private static final Duration TIME_TO_RETURN = Duration.ofSeconds(8);
  private static final Duration PAUSE = Duration.ofMillis(50);

  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final Map<String, Connection> byNode = new ConcurrentHashMap<>();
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

  void welcomed(String node, Connection connection) {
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
