package dev.candor.scheduler.nodes;

import dev.candor.model.job.Constraints;
import dev.candor.model.node.TaskRuntime;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Slots;
import dev.candor.scheduler.room.Tally;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
   * @param onePerNode whether no two members of its gang share a node
   * @param ceiling for whole nodes, the limits that a node larger than them could never be taken
   *     under
   * @param placeholder whether it only keeps the place of a pod that is yet to come
   * @param passedOver the nodes that turned out to lack the task's folder or account
   * @param avoided those where its job's tasks have just failed in a row
   * @param windows those that a task would run into if it started now
   */
  public record Key(
      Resources request,
      Map<String, String> selector,
      @Nullable String pool,
      boolean borrows,
      boolean wholeNodes,
      boolean onePerNode,
      TaskRuntime runtime,
      Resources ceiling,
      Constraints constraints,
      boolean placeholder,
      Set<String> passedOver,
      Set<String> avoided,
      List<ActiveWindow> windows,
      @Nullable Locality locality) {
    Key withoutWindows() {
      return new Key(
          request,
          selector,
          pool,
          borrows,
          wholeNodes,
          onePerNode,
          runtime,
          ceiling,
          constraints,
          placeholder,
          passedOver,
          avoided,
          List.of(),
          locality);
    }
  }

  /** Bounds what is kept of gangs that have long gone. */
  private static final int MOST_SHARED_ASKS = 256;

  private final Nodes nodes;
  private final Key key;
  private final @Nullable Demand withoutWindows;
  private Amounts request;
  private int holders;

  private final Map<List<Need>, Ask> asks = new HashMap<>();
  private boolean surveyed;
  private long roomyPosition;
  private long totalPosition;

  /** A node that had room when last asked. While it still has, nothing need catch up. */
  private @Nullable KnownNode witness;

  private Pool pool;
  private Amounts leastCharge;
  private final BitSet suitable = new BitSet();
  private final BitSet usable = new BitSet();
  private final BitSet roomy = new BitSet();
  private Tally usableCapacity = new Tally();
  private long suitableCopies;
  private long usableCopies;
  private Tally freeTotal = new Tally();

  Demand(Nodes nodes, Key key, Amounts request, @Nullable Demand withoutWindows) {
    this.withoutWindows = withoutWindows;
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
        && (key.locality() == null || key.locality().admits(node))
        && !key.passedOver().contains(node.name())
        && !key.avoided().contains(node.name())
        && key.constraints().objection(node.node().spec()).isEmpty()
        && (key.ceiling().isEmpty()
            || key.ceiling().names().stream()
                .allMatch(
                    name -> node.capacity().resources().get(name) <= key.ceiling().get(name)));
  }

  /** Whether the node is up, and no window keeps the task off it. */
  public boolean isOpen(KnownNode node) {
    return node.isUp()
        && (key.windows().isEmpty()
            || key.windows().stream().noneMatch(window -> window.covers(node)));
  }

  /** What it would be if there were no windows. */
  public Demand withoutWindows() {
    return withoutWindows == null ? this : withoutWindows;
  }

  public boolean hasRuntime(KnownNode node) {
    return node.node().spec().abilities().runs(key.runtime());
  }

  public boolean isSelected(KnownNode node) {
    return inPool(node) && hasLabels(node);
  }

  boolean hasLabels(KnownNode node) {
    return key.selector().isEmpty()
        || node.node().spec().labels().entrySet().containsAll(key.selector().entrySet());
  }

  /** Whether its place depends on where other tasks are. The sets and counts here ignore that. */
  public boolean mindsNeighbours() {
    return !key.constraints().neighbours().isEmpty();
  }

  public List<String> marks() {
    return key.constraints().marks();
  }

  public boolean inPool(KnownNode node) {
    return node.pool().equals(pool()) || (key.borrows() && node.pool().isInside(pool()));
  }

  public int copies(Room room) {
    int copies = room.copies(request);
    if (key.wholeNodes()) {
      return room.isIdle() ? Math.min(1, copies) : 0;
    }
    return key.onePerNode() ? Math.min(1, copies) : copies;
  }

  public boolean fits(Room room) {
    return room.fits(request) && (!key.wholeNodes() || room.isIdle());
  }

  /** What a task would hold on the node. */
  public Amounts charge(KnownNode node) {
    return key.wholeNodes() ? node.capacity() : request;
  }

  /** The slots that keep one more task out of the node's room. */
  public BitSet scarce(KnownNode node, Room room) {
    Amounts wanted = charge(node);
    int copies = key.onePerNode() ? 0 : copies(room);
    BitSet slots = new BitSet();
    for (int i = 0; i < wanted.size(); i++) {
      if (wanted.slot(i) != Slots.NONE) {
        slots.set(wanted.slot(i), room.copies(wanted.slot(i), wanted.value(i)) <= copies);
      }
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

  /** The suitable nodes that are {@link #isOpen open}. Callers must not change the set. */
  public BitSet usable() {
    surveyLayout();
    return usable;
  }

  /** The usable nodes that have room now. Callers must not change the set. */
  public BitSet roomy() {
    surveyLayout();
    if (roomyPosition != nodes.journalEnd()) {
      nodes.changedSince(
          roomyPosition,
          node -> roomy.set(node.index(), usable.get(node.index()) && fits(node.free())));
      roomyPosition = nodes.journalEnd();
    }
    return roomy;
  }

  /** Of the usable nodes, added up. Callers must not change it. */
  public Tally usableCapacity() {
    surveyLayout();
    return usableCapacity;
  }

  /** How many would fit if all nodes were up and empty. */
  public long suitableCopies() {
    surveyLayout();
    return suitableCopies;
  }

  /** How many would fit if the usable nodes were empty. */
  public long usableCopies() {
    surveyLayout();
    return usableCopies;
  }

  /** How many fit now. It stops counting once it has found enough. */
  public long freeCopies(long enough) {
    surveyLayout();
    if (enough == 1 && witness != null && fits(witness.free())) {
      return 1;
    }
    BitSet nodesWithRoom = roomy();
    long copies = 0;
    // From the last, which ties leave free for longest.
    for (int at = nodesWithRoom.length() - 1;
        at >= 0 && copies < enough;
        at = nodesWithRoom.previousSetBit(at - 1)) {
      witness = nodes.at(at);
      copies += copies(witness.free());
    }
    return copies;
  }

  /** The free room of the usable nodes, added up. */
  public Tally freeTotal() {
    surveyLayout();
    if (nodes.remembers(totalPosition)) {
      for (; totalPosition < nodes.journalEnd(); totalPosition++) {
        Nodes.Change change = nodes.change(totalPosition);
        if (usable.get(change.node().index())) {
          change.before().addTo(freeTotal, -1);
          change.after().addTo(freeTotal, 1);
        }
      }
    } else {
      totalPosition = nodes.journalEnd();
      freeTotal = new Tally();
      nodes.among(usable).forEach(node -> node.free().addTo(freeTotal, 1));
    }
    return freeTotal;
  }

  /** Counts a job that uses it in (+1) or out (-1), and returns how many do. */
  int countHolder(int sign) {
    holders += sign;
    return holders;
  }

  Ask share(List<Need> needs) {
    if (asks.size() > MOST_SHARED_ASKS) {
      asks.clear();
    }
    return asks.computeIfAbsent(needs, _ -> new Ask(nodes, needs));
  }

  void renumber(Amounts same) {
    request = same;
    leastCharge = same;
    forgetLayout();
  }

  void forgetLayout() {
    surveyed = false;
  }

  /** Counts a node out (-1) before it changes, and in (+1) after. */
  void count(KnownNode node, int sign) {
    // The least charge of whole nodes cannot be kept up node by node.
    surveyed &= !key.wholeNodes();
    witness = null;
    if (surveyed) {
      freeTotal();
      countCapacity(node, copies(node.empty()), sign);
    }
  }

  private void surveyLayout() {
    if (surveyed) {
      return;
    }
    surveyed = true;
    roomyPosition = nodes.journalEnd();
    totalPosition = roomyPosition;
    witness = null;
    pool = nodes.pool(key.pool());
    suitable.clear();
    usable.clear();
    roomy.clear();
    suitableCopies = 0;
    usableCopies = 0;
    usableCapacity = new Tally();
    freeTotal = new Tally();
    Map<Room, Integer> bySize = new HashMap<>();
    for (KnownNode node : nodes.all()) {
      countCapacity(node, bySize.computeIfAbsent(node.empty(), this::copies), 1);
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

  private void countCapacity(KnownNode node, int copies, int sign) {
    if (copies == 0 || !matches(node)) {
      return;
    }
    suitable.set(node.index(), sign > 0);
    suitableCopies += (long) sign * copies;
    if (isOpen(node)) {
      usable.set(node.index(), sign > 0);
      usableCopies += (long) sign * copies;
      usableCapacity.add(node.capacity(), sign);
      roomy.set(node.index(), sign > 0 && fits(node.free()));
      node.free().addTo(freeTotal, sign);
    }
  }
}
