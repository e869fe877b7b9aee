package dev.candor.scheduler.nodes;

import static java.util.Objects.requireNonNull;

import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What starts as one: a task, or a whole gang. Jobs that ask alike mostly share an instance. */
public final class Ask {
  private final Nodes nodes;
  private final List<Need> needs;
  private final int hash;
  private final boolean mindsNeighbours;
  private final boolean hasPreferences;
  private final boolean neverPreempts;
  private final boolean meetsWindows;
  private final List<Ask> alone = List.of(this);

  // Several groups must be packed to know whether they fit, so the answers last until a change.
  private long layout = -1;
  private long position = -1;
  private long neighboursVersion = -1;
  private Tally total = new Tally();
  private boolean confined;
  private boolean packsSuitable;
  private boolean packsUsable;
  private boolean packsNow;
  private boolean packsAmongNeighbours;
  private boolean packsWhereAllowed;
  private Tally freeTotal = new Tally();

  Ask(Nodes nodes, List<Need> needs) {
    this.nodes = nodes;
    this.needs = needs;
    this.hash = needs.hashCode();
    boolean never = false;
    boolean minds = false;
    boolean prefers = false;
    boolean meets = false;
    for (Need need : needs) {
      never |= need.demand().key().constraints().neverPreempts();
      minds |= need.demand().mindsNeighbours();
      prefers |= !need.demand().key().constraints().preferences().isEmpty();
      meets |= !need.demand().key().windows().isEmpty();
    }
    this.neverPreempts = never;
    this.mindsNeighbours = minds;
    this.hasPreferences = prefers;
    this.meetsWindows = meets;
  }

  public static Ask of(List<Need> needs) {
    return needs.getFirst().demand().share(needs);
  }

  public static Ask one(int group, Demand demand) {
    return of(List.of(new Need(group, demand, 1)));
  }

  public List<Need> needs() {
    return needs;
  }

  /** A list of just this, which a million jobs may share. */
  public List<Ask> alone() {
    return alone;
  }

  public int tasks() {
    int tasks = 0;
    for (Need need : needs) {
      tasks += need.count();
    }
    return tasks;
  }

  /** The least that it can be charged in all. Callers must not change it. */
  public Tally total() {
    surveyLayout();
    return total;
  }

  /** The nodes that any of its tasks could use. */
  public BitSet usable() {
    BitSet usable = new BitSet();
    needs.forEach(need -> usable.or(need.demand().usable()));
    return usable;
  }

  /** Whether it would fit if all nodes were up and empty. */
  public boolean fitsSuitable() {
    surveyLayout();
    return packsSuitable;
  }

  /** Whether it would fit if the usable nodes were empty. */
  public boolean fitsUsable() {
    surveyLayout();
    return packsUsable;
  }

  public boolean fitsNow() {
    surveyRoom();
    return mindsNeighbours ? packsAmongNeighbours : packsNow;
  }

  /** Null for one task, and for a gang with no topology. */
  public @Nullable Locality locality() {
    Locality locality = needs.getFirst().demand().key().locality();
    return locality != null && tasks() > 1 ? locality : null;
  }

  /** The label under one value of which it must lie, if it must. */
  public @Nullable String confinement() {
    Locality locality = locality();
    if (locality == null) {
      return null;
    }
    surveyLayout();
    return confined ? locality.label() : null;
  }

  public boolean neverPreempts() {
    return neverPreempts;
  }

  boolean hasPreferences() {
    return hasPreferences;
  }

  public boolean mindsNeighbours() {
    return mindsNeighbours;
  }

  /** Whether any of its tasks would run into a window, on whatever nodes. */
  public boolean meetsWindows() {
    return meetsWindows;
  }

  /** What it would be if there were no windows. */
  public Ask withoutWindows() {
    return of(
        needs.stream()
            .map(need -> new Need(need.group(), need.demand().withoutWindows(), need.count()))
            .toList());
  }

  /** Whether the free room would do, wherever other pods were. */
  public boolean hasRoomNow() {
    surveyRoom();
    return packsNow;
  }

  /** Whether it would fit if the nodes that its neighbours leave it were empty. */
  public boolean fitsWhereAllowed() {
    surveyRoom();
    return !mindsNeighbours || packsWhereAllowed;
  }

  /** The free room of the usable nodes, added up. Callers must not change it. */
  public Tally freeTotal() {
    if (needs.size() == 1) {
      return needs.getFirst().demand().freeTotal();
    }
    surveyRoom();
    return freeTotal;
  }

  private void surveyLayout() {
    if (layout != nodes.packingLayout()) {
      layout = nodes.packingLayout();
      position = -1;
      total = new Tally();
      needs.forEach(need -> total.add(need.demand().leastCharge(), need.count()));
      Locality locality = locality();
      confined =
          locality != null
              && switch (locality.firmness()) {
                case REQUIRED -> true;
                case AWAITED ->
                    DomainPacker.fitsOneDomain(
                        nodes, this, locality.label(), Demand::usable, KnownNode::empty);
                case WELCOME -> false;
              };
      packsSuitable =
          packs(need -> need.demand().suitableCopies(), Demand::suitable, KnownNode::empty);
      packsUsable = packs(need -> need.demand().usableCopies(), Demand::usable, KnownNode::empty);
    }
  }

  private void surveyRoom() {
    surveyLayout();
    if (position != nodes.journalEnd()
        || (mindsNeighbours && neighboursVersion != nodes.neighbours().version())) {
      position = nodes.journalEnd();
      packsNow =
          packs(need -> need.demand().freeCopies(need.count()), Demand::roomy, KnownNode::free);
      if (needs.size() > 1) {
        freeTotal = sumFree();
      }
      if (mindsNeighbours) {
        neighboursVersion = nodes.neighbours().version();
        packsAmongNeighbours = Packer.packNow(nodes, this, KnownNode::free).isPresent();
        packsWhereAllowed =
            packsAmongNeighbours
                || Packer.pack(nodes, this, Demand::usable, KnownNode::empty).isPresent();
      }
    }
  }

  /** Starts from the widest group's own sum, which usually leaves no node to add. */
  private Tally sumFree() {
    Demand widest =
        needs.stream()
            .map(Need::demand)
            .max(Comparator.comparingInt(demand -> demand.usable().cardinality()))
            .orElseThrow();
    Tally sum = widest.freeTotal().copy();
    BitSet rest = usable();
    rest.andNot(widest.usable());
    nodes.among(rest).forEach(node -> node.free().addTo(sum, 1));
    return sum;
  }

  /** The demand's own count settles it for one group. Several must also be packed together. */
  private boolean packs(
      ToLongFunction<Need> copies,
      Function<Demand, BitSet> scope,
      Function<KnownNode, Room> rooms) {
    for (Need need : needs) {
      if (copies.applyAsLong(need) < need.count()) {
        return false;
      }
    }
    return confined
        ? DomainPacker.fitsOneDomain(nodes, this, requireNonNull(locality()).label(), scope, rooms)
        : needs.size() == 1 || Packer.fitsAlone(nodes, this, scope, rooms);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Ask ask && hash == ask.hash && needs.equals(ask.needs));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
