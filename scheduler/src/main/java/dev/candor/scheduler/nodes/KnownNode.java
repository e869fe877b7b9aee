package dev.candor.scheduler.nodes;

import dev.candor.model.node.Node;
import dev.candor.model.node.NodeState;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node in any state, with its free room. */
public final class KnownNode {
  int index;
  private Node node;
  private Amounts capacity;
  private Room empty;
  Room free;
  Pool pool;

  /** The place of its latest change in the journal. */
  long changedAt = -1;

  // What the typical requests could use of the room that was last measured.
  @Nullable Room measured;
  @Nullable Mix measuredBy;
  double usable;

  KnownNode(int index, Node node, Amounts capacity, Room empty, Pool pool) {
    this.index = index;
    this.node = node;
    this.capacity = capacity;
    this.empty = empty;
    this.free = empty;
    this.pool = pool;
  }

  void update(Node node, Amounts capacity, Room empty, Pool pool, List<Seat> taken) {
    this.node = node;
    this.capacity = capacity;
    this.empty = empty;
    this.free = empty;
    this.pool = pool;
    for (Seat seat : taken) {
      free = seat.take(free);
    }
  }

  /** Its place among the nodes, which is its bit in a set of them. */
  public int index() {
    return index;
  }

  public Node node() {
    return node;
  }

  public String name() {
    return node.spec().name();
  }

  public boolean isUp() {
    return node.state() == NodeState.UP;
  }

  public Amounts capacity() {
    return capacity;
  }

  public Room empty() {
    return empty;
  }

  public Room free() {
    return free;
  }

  public Pool pool() {
    return pool;
  }
}
