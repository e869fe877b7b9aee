package dev.candor.scheduler.nodes;

import dev.candor.model.node.Node;
import dev.candor.model.node.NodeState;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import org.jspecify.annotations.Nullable;

/** A node in any state, with its free room. Only {@link Nodes} changes it. */
public final class KnownNode {
  private int index;
  private Node node;
  private Amounts capacity;
  private Room empty;
  private Room free;
  private Pool pool;
  private long changedAt = -1;

  // The last answer of usableGpu, with its question.
  private @Nullable Room measured;
  private @Nullable GpuFragmentation measuredBy;
  private double usableGpu;

  KnownNode(int index, Node node, Amounts capacity, Room empty, Pool pool) {
    this.index = index;
    this.node = node;
    this.capacity = capacity;
    this.empty = empty;
    this.free = empty;
    this.pool = pool;
  }

  /** Its place among the nodes, which is its bit in a set of them. */
  public int index() {
    return index;
  }

  public Node node() {
    return node;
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

  public String name() {
    return node.spec().name();
  }

  public boolean isUp() {
    return node.state() == NodeState.UP;
  }

  /** The place of its latest change in the journal. */
  long changedAt() {
    return changedAt;
  }

  void redefine(Node node, Amounts capacity, Room empty, Pool pool) {
    this.node = node;
    this.capacity = capacity;
    this.empty = empty;
    this.pool = pool;
  }

  void setIndex(int index) {
    this.index = index;
  }

  void setPool(Pool pool) {
    this.pool = pool;
  }

  void setFree(Room free, long changedAt) {
    this.free = free;
    this.changedAt = changedAt;
  }

  /** Every demand asks this of a node that has changed, so the answer is kept. */
  double usableGpu(Room room, GpuFragmentation measure) {
    if (!room.equals(measured) || !measure.equals(measuredBy)) {
      measured = room;
      measuredBy = measure;
      usableGpu = measure.usable(room);
    }
    return usableGpu;
  }
}
