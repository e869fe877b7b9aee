package dev.candor.scheduler.nodes;

import dev.candor.model.resource.Resources;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of task needs of a node, with counts of how many such tasks the cluster can take.
 * All jobs that ask alike share one, and its counts catch up only when they are read.
 */
public final class Demand {
  /**
   * All that decides where a task may go.
   *
   * @param borrows whether it may use the pools nested in its own
   * @param ceiling for whole nodes, the limits that a node larger than them could never be taken
   *     under
   */
  public record Key(
      Resources request,
      Map<String, String> selector,
      @Nullable String pool,
      boolean borrows,
      boolean wholeNodes,
      boolean container,
      Resources ceiling) {}

  private final Nodes nodes;
  private final Key key;
  private final Amounts request;
  int holders;

  private long layout = -1;
  private long position;
  private Pool pool;
  private Amounts leastCharge;
  private final BitSet suitable = new BitSet();
  private final BitSet usable = new BitSet();
  private long suitableCopies;
  private long usableCopies;
  private long freeCopies;
  private Tally freeTotal = new Tally();

  Demand(Nodes nodes, Key key, Amounts request) {
    this.nodes = nodes;
    this.key = key;
    this.request = request;
    this.pool = nodes.pool(key.pool());
    this.leastCharge = request;
  }

  public Key key() {
    return key;
  }

  public Amounts request() {
    return request;
  }

  public Pool pool() {
    surveyLayout();
    return pool;
  }

  /**
   * Whether the node's labels, pool, runtime and ceiling match, in any state, large enough or not.
   */
  public boolean matches(KnownNode node) {
    return isSelected(node)
        && hasRuntime(node)
        && key.ceiling().names().stream()
            .allMatch(name -> node.capacity().resources().get(name) <= key.ceiling().get(name));
  }

  public boolean hasRuntime(KnownNode node) {
    return !key.container() || node.node().spec().abilities().containerRuntime() != null;
  }

  public boolean isSelected(KnownNode node) {
    return inPool(node)
        && node.node().spec().labels().entrySet().containsAll(key.selector().entrySet());
  }

  public boolean inPool(KnownNode node) {
    return node.pool().equals(pool()) || (key.borrows() && node.pool().isInside(pool()));
  }

  public int copies(Room room) {
    int copies = room.copies(request);
    if (key.wholeNodes()) {
      return room.isIdle() ? Math.min(1, copies) : 0;
    }
    return copies;
  }

  /** What a task would hold on the node. */
  public Amounts charge(KnownNode node) {
    return key.wholeNodes() ? node.capacity() : request;
  }

  /** The slots that keep one more task out of the node's room. */
  public BitSet scarce(KnownNode node, Room room) {
    Amounts wanted = charge(node);
    int copies = copies(room);
    BitSet slots = new BitSet();
    for (int i = 0; i < wanted.size(); i++) {
      slots.set(wanted.slot(i), room.copies(wanted.slot(i), wanted.value(i)) <= copies);
    }
    return slots;
  }

  /** A seat in a room that has a copy to give. */
  public Seat seat(KnownNode node, Room room) {
    Amounts charge = charge(node);
    return new Seat(node, charge, room.pickDevices(charge));
  }

  /** The request or, for whole nodes, what every suitable node has at least. */
  public Amounts leastCharge() {
    surveyLayout();
    return leastCharge;
  }

  /** The nodes that match and are large enough. Callers must not change the set. */
  public BitSet suitable() {
    surveyLayout();
    return suitable;
  }

  /** The suitable nodes that are up. Callers must not change the set. */
  public BitSet usable() {
    surveyLayout();
    return usable;
  }

  /** How many would fit if all nodes were up and empty. */
  public long suitableCopies() {
    surveyLayout();
    return suitableCopies;
  }

  /** How many would fit if the nodes that are up were empty. */
  public long usableCopies() {
    surveyLayout();
    return usableCopies;
  }

  /** How many fit now. */
  public long freeCopies() {
    catchUp();
    return freeCopies;
  }

  /** The free room of the usable nodes, added up. */
  public Tally freeTotal() {
    catchUp();
    return freeTotal;
  }

  private void surveyLayout() {
    if (layout == nodes.layout()) {
      return;
    }
    layout = nodes.layout();
    position = -1;
    pool = nodes.pool(key.pool());
    suitable.clear();
    usable.clear();
    suitableCopies = 0;
    usableCopies = 0;
    for (KnownNode node : nodes.byName()) {
      int copies = matches(node) ? copies(node.empty()) : 0;
      suitable.set(node.index(), copies > 0);
      suitableCopies += copies;
      usable.set(node.index(), copies > 0 && node.isUp());
      usableCopies += node.isUp() ? copies : 0;
    }
    if (key.wholeNodes()) {
      leastCharge =
          nodes
              .among(suitable)
              .map(node -> node.capacity().resources())
              .reduce(Resources::least)
              .map(nodes::amounts)
              .orElse(request);
    }
  }

  private void catchUp() {
    surveyLayout();
    if (position != nodes.journalEnd()) {
      nodes.changesSince(position).ifPresentOrElse(this::replay, this::recount);
      position = nodes.journalEnd();
    }
  }

  private void replay(List<Nodes.Change> changes) {
    for (Nodes.Change change : changes) {
      if (usable.get(change.node().index())) {
        count(change.before(), -1);
        count(change.after(), 1);
      }
    }
  }

  private void recount() {
    freeCopies = 0;
    freeTotal = new Tally();
    nodes.among(usable).forEach(node -> count(node.free(), 1));
  }

  private void count(Room room, int sign) {
    freeCopies += (long) sign * copies(room);
    room.addTo(freeTotal, sign);
  }
}
