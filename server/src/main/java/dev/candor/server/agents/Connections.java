package dev.candor.server.agents;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.event.Event;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.server.loop.Observer;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The open connections of agents. */
public final class Connections implements Observer {
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final Map<String, Connection> byNode = new ConcurrentHashMap<>();
  private final BooleanSupplier leads;

  /** Nothing is sent to any agent unless this server is sure that it leads. */
  public Connections(BooleanSupplier leads) {
    this.leads = leads;
  }

  boolean maySend() {
    return leads.getAsBoolean();
  }

  /**
   * Asks a node for a part of what an attempt wrote.
   *
   * @throws Unavailable if the node is not connected, or does not answer
   */
  public AgentMessage.Output readOutput(
      Attempt attempt, OutputStreamName stream, long offset, int limit) {
    Connection connection = byNode.get(attempt.node());
    return Optional.ofNullable(connection)
        .flatMap(node -> node.readOutput(attempt.id(), stream, offset, limit))
        .orElseThrow(
            () ->
                new Unavailable(
                    "the output is on node %s, which is not connected; try again when it is back"
                        .formatted(attempt.node())));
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
