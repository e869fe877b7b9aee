package dev.candor.scheduler.nodes;

import dev.candor.scheduler.room.Tally;
import java.util.BitSet;
import java.util.List;

/** What starts as one: a task, or a whole gang. */
public record Ask(List<Need> needs) {
  public static Ask one(int group, Demand demand) {
    return new Ask(List.of(new Need(group, demand, 1)));
  }

  public int tasks() {
    int tasks = 0;
    for (Need need : needs) {
      tasks += need.count();
    }
    return tasks;
  }

  /** The least that it can be charged in all. */
  public Tally total() {
    Tally total = new Tally();
    needs.forEach(need -> total.add(need.demand().leastCharge(), need.count()));
    return total;
  }

  /** The nodes that any of its tasks could use. */
  public BitSet usable() {
    BitSet usable = new BitSet();
    needs.forEach(need -> usable.or(need.demand().usable()));
    return usable;
  }

  /** The free room of those nodes, added up. */
  public Tally freeTotal(Nodes nodes) {
    if (needs.size() == 1) {
      return needs.getFirst().demand().freeTotal();
    }
    Tally total = new Tally();
    nodes.among(usable()).forEach(node -> node.free().addTo(total, 1));
    return total;
  }
}
