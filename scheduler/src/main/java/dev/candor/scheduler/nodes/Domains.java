package dev.candor.scheduler.nodes;

import static java.util.Objects.requireNonNull;

import dev.candor.scheduler.room.Room;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that a gang might take, by the value of a label. Those without it are left out. */
public final class Domains {
  /**
   * The nodes with one value.
   *
   * @param copies for how many of the gang's tasks they have room, if each group had them to itself
   * @param enough whether that is so many as each group has
   */
  public record Domain(BitSet nodes, long copies, boolean enough) {
    public Function<Demand, BitSet> narrow(Function<Demand, BitSet> scope) {
      return demand -> {
        BitSet both = (BitSet) nodes.clone();
        both.and(scope.apply(demand));
        return both;
      };
    }
  }

  private final Nodes nodes;
  private final String label;
  private final Function<KnownNode, Room> rooms;

  /** Those with least room first. */
  private final List<Domain> all = new ArrayList<>();

  public Domains(
      Nodes nodes,
      Ask ask,
      String label,
      Function<Demand, BitSet> scope,
      Function<KnownNode, Room> rooms) {
    this.nodes = nodes;
    this.label = label;
    this.rooms = rooms;
    List<Need> needs = ask.needs();
    Map<String, BitSet> members = new TreeMap<>();
    Map<String, long[]> copies = new HashMap<>();
    for (int i = 0; i < needs.size(); i++) {
      Demand demand = needs.get(i).demand();
      for (KnownNode node : nodes.among(scope.apply(demand)).toList()) {
        String value = valueOn(node);
        if (value != null) {
          members.computeIfAbsent(value, _ -> new BitSet()).set(node.index());
          copies.computeIfAbsent(value, _ -> new long[needs.size()])[i] +=
              demand.copies(rooms.apply(node));
        }
      }
    }
    members.forEach(
        (value, set) -> {
          long[] counts = requireNonNull(copies.get(value));
          all.add(
              new Domain(
                  set,
                  LongStream.of(counts).sum(),
                  IntStream.range(0, counts.length)
                      .allMatch(i -> counts[i] >= needs.get(i).count())));
        });
    all.sort(Comparator.comparingLong(Domain::copies));
  }

  private @Nullable String valueOn(KnownNode node) {
    return node.node().spec().labels().get(label);
  }

  /** Those that may hold the whole gang, the tightest first. */
  public Stream<Domain> sufficient() {
    return all.stream().filter(Domain::enough);
  }

  public long mostCopies() {
    return all.isEmpty() ? 0 : all.getLast().copies();
  }

  /** The roomiest, as few as have room for so many tasks, taken as one. */
  Domain fewest(int tasks) {
    BitSet together = new BitSet();
    long copies = 0;
    for (int at = all.size() - 1; at >= 0 && copies < tasks; at--) {
      together.or(all.get(at).nodes());
      copies += all.get(at).copies();
    }
    return new Domain(together, copies, copies >= tasks);
  }

  /**
   * A reluctance from 0 to 1 that leaves whole domains whole: first the tightest broken one that
   * would do, then the other broken ones.
   */
  ToDoubleFunction<KnownNode> brokenFirst(BitSet usable) {
    Set<String> broken = new HashSet<>();
    nodes
        .among(usable)
        .filter(node -> !rooms.apply(node).isIdle())
        .map(this::valueOn)
        .forEach(broken::add);
    List<Domain> order = new ArrayList<>(all);
    order.sort(
        Comparator.<Domain, Boolean>comparing(
                domain -> !broken.contains(valueOn(nodes.at(domain.nodes().nextSetBit(0)))))
            .thenComparing(domain -> !domain.enough()));
    double[] byNode = new double[nodes.all().size()];
    for (int place = 0; place < order.size(); place++) {
      double reluctance = (place + 1.0) / (order.size() + 1);
      order.get(place).nodes().stream().forEach(index -> byNode[index] = reluctance);
    }
    return node -> byNode[node.index()];
  }
}
