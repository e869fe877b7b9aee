package dev.candor.scheduler.backlog;

import static java.util.Objects.requireNonNull;

import dev.candor.model.node.TaskRuntime;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.room.Tally;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cohorts that ask for more of some resource than all of their nodes have free, indexed by that
 * amount. Their obstacle stands until so much is free, so until then no pass looks at them.
 */
public final class Sleepers {
  /**
   * What must be the same for one free total, and one look at limits and rules, to serve them all.
   */
  record Key(
      @Nullable Queue leaf,
      @Nullable String user,
      boolean needsJobSlot,
      TaskRuntime runtime,
      List<String> resources,
      BitSet usable) {
    static Key of(Cohort cohort) {
      Demand demand = cohort.asks().getFirst().needs().getFirst().demand();
      return new Key(
          cohort.key().leaf(),
          cohort.key().user(),
          cohort.key().needsJobSlot(),
          demand.key().runtime(),
          demand.leastCharge().resources().withoutZeros().names(),
          (BitSet) demand.usable().clone());
    }
  }

  private final Key key;
  private final Shape.Key sample;

  /** By the slot that each lacks, and then by what it asks of that. */
  private final Map<Integer, NavigableMap<Long, Set<Cohort>>> byLack = new TreeMap<>();

  // Bounds, which do not shrink when a cohort leaves.
  private Tally least;
  private Tally most;
  private int highestPriority = Integer.MIN_VALUE;
  private int size;

  Sleepers(Key key, Cohort first) {
    this.key = key;
    this.sample = first.sample();
    this.least = first.asks().getFirst().total();
    this.most = least;
  }

  Key key() {
    return key;
  }

  /** The key of a shape that meets the same limits, and has the same nodes. */
  public Shape.Key sample() {
    return sample;
  }

  public BitSet usable() {
    return key.usable();
  }

  /** None asks for less of anything. */
  public Tally least() {
    return least;
  }

  /** None asks for more of anything. */
  public Tally most() {
    return most;
  }

  public int highestPriority() {
    return highestPriority;
  }

  public Stream<Cohort> cohorts() {
    return byLack.values().stream()
        .flatMap(byAmount -> byAmount.values().stream())
        .flatMap(Set::stream);
  }

  boolean isEmpty() {
    return size == 0;
  }

  void add(Cohort cohort) {
    Tally total = cohort.asks().getFirst().total();
    least = least.least(total);
    most = most.most(total);
    highestPriority = Math.max(highestPriority, cohort.highestPriority());
    byLack
        .computeIfAbsent(cohort.lackedSlot(), _ -> new TreeMap<>())
        .computeIfAbsent(cohort.lackedAmount(), _ -> new LinkedHashSet<>())
        .add(cohort);
    size++;
  }

  void remove(Cohort cohort) {
    requireNonNull(byLack.get(cohort.lackedSlot()))
        .computeIfPresent(
            cohort.lackedAmount(),
            (_, alike) -> alike.remove(cohort) && alike.isEmpty() ? null : alike);
    size--;
  }

  /** Those of whose lack enough is free now. */
  List<Cohort> helped() {
    Tally free = sample.asks().getFirst().freeTotal();
    List<Cohort> helped = new ArrayList<>(0);
    byLack.forEach(
        (slot, byAmount) ->
            byAmount.headMap(free.get(slot), true).values().forEach(helped::addAll));
    return helped;
  }
}
