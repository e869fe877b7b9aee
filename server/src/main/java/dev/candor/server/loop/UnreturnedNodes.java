package dev.candor.server.loop;

import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The nodes that may still be dialling where the last server listened. They take the refusals there
 * to mean that no server runs, and keep their tasks going, so those must not be replaced.
 */
final class UnreturnedNodes {
  private static final Logger LOG = LoggerFactory.getLogger(UnreturnedNodes.class);

  /** It equals no place, so that a restart in the meantime waits too. */
  private static final String MOVING = "moving";

  private final Set<String> nodes = new TreeSet<>();
  private final Consumer<Write> writes;
  private final LongSupplier steadyMillis;
  private final long until;
  private final @Nullable String present;
  private boolean settled;

  UnreturnedNodes(
      Loaded loaded,
      @Nullable String present,
      Set<String> pausing,
      Consumer<Write> writes,
      LongSupplier steadyMillis) {
    this.present = present;
    this.writes = writes;
    this.steadyMillis = steadyMillis;
    until =
        steadyMillis.getAsLong()
            + ServerMessage.LONGEST_VACANCY.plus(loaded.state().config().nodeTimeout()).toMillis();
    settled = Objects.equals(loaded.whereabouts(), present);
    if (!settled && loaded.whereabouts() != null && !pausing.isEmpty()) {
      nodes.addAll(pausing);
      writes.accept(new Write.Settled(MOVING));
      LOG.info(
          "the server has moved, so the tasks on {} are not replaced within {} unless their agent connects or the node is removed",
          Words.list(List.copyOf(nodes), 5),
          Durations.format(ServerMessage.LONGEST_VACANCY.toMillis()));
    }
  }

  boolean has(String node) {
    return nodes.contains(node);
  }

  /** Its agent has found this server, or an admin vouches that it is gone. */
  boolean release(String node) {
    return nodes.remove(node);
  }

  void advance() {
    if (!settled && (nodes.isEmpty() || steadyMillis.getAsLong() >= until)) {
      nodes.clear();
      writes.accept(new Write.Settled(present));
      settled = true;
    }
  }
}
