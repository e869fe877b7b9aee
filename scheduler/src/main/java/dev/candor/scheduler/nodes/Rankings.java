package dev.candor.scheduler.nodes;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** A {@link Ranking} by one score for each of the demands that were asked about last. */
public final class Rankings {
  /** Each takes about 20 bytes a node, and building one costs a look at every node. */
  private static final int MOST = 1_024;

  private final Nodes nodes;
  private final Function<Demand, ToDoubleFunction<KnownNode>> scoring;
  private final SequencedMap<Demand, Ranking> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private long layout;

  /** The score is asked only of usable nodes. It may change only with the node or the layout. */
  public Rankings(Nodes nodes, Function<Demand, ToDoubleFunction<KnownNode>> scoring) {
    this.nodes = nodes;
    this.scoring = scoring;
  }

  boolean has(Demand demand) {
    return layout == nodes.layout() && byLastUse.containsKey(demand);
  }

  public Ranking of(Demand demand) {
    if (layout != nodes.layout()) {
      layout = nodes.layout();
      forget();
    }
    Ranking ranking = byLastUse.get(demand);
    if (ranking == null) {
      ToDoubleFunction<KnownNode> score = scoring.apply(demand);
      BitSet usable = demand.usable();
      ranking =
          new Ranking(
              nodes, node -> usable.get(node.index()) ? score.applyAsDouble(node) : Ranking.OUT);
      byLastUse.put(demand, ranking);
      if (byLastUse.size() > MOST) {
        byLastUse.pollFirstEntry();
      }
    }
    return ranking;
  }

  /** To be called when the score has changed for some other cause. */
  public void forget() {
    byLastUse.clear();
  }
}
