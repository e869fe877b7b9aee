package dev.candor.store.totals;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.store.UsageSum;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The exact totals of some attempts and their receipts, which can be added and taken away. */
public final class Sums {
  private static final String STARTED = "started";
  private static final String ENDED = "ended";
  private static final String RECEIPTS = "receipts";

  // Each of these is followed by the name of a resource.
  private static final String ASKED = "asked ";
  private static final String MEASURED = "measured ";
  private static final String USED = "used ";
  private static final String TAKEN = "taken ";
  private static final String LOST = "lost ";

  private final Map<String, BigDecimal> amounts;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Sums(Map<String, BigDecimal> amounts) {
    this.amounts = amounts;
  }

  static Sums none() {
    return new Sums(new HashMap<>());
  }

  /** Attempts with equal requests, which together held them for so long. */
  public static Sums held(Resources resources, long started, long ended, long millis) {
    Sums sums = none();
    sums.add(STARTED, BigDecimal.valueOf(started));
    sums.add(ENDED, BigDecimal.valueOf(ended));
    ResourceSeconds.of(resources, millis)
        .amounts()
        .forEach((name, work) -> sums.add(ASKED + name, work));
    return sums;
  }

  static Sums receipt(Resources taken, ResourceSeconds lost) {
    Sums sums = none();
    sums.add(RECEIPTS, BigDecimal.ONE);
    taken.forEach((name, amount) -> sums.add(TAKEN + name, BigDecimal.valueOf(amount)));
    lost.amounts().forEach((name, work) -> sums.add(LOST + name, work));
    return sums;
  }

  /** What was used of one resource, during so much of the time that it was held. */
  public void addUse(Resources resources, String name, long millis, double used) {
    BigDecimal asked = ResourceSeconds.of(resources, millis).amounts().get(name);
    if (asked != null) {
      add(MEASURED + name, asked);
      add(USED + name, BigDecimal.valueOf(used).setScale(3, RoundingMode.HALF_UP));
    }
  }

  Sums add(Sums other) {
    other.amounts.forEach(this::add);
    return this;
  }

  /** Leaves the totals of the period since. An attempt that ran on into it still counts. */
  void subtract(Sums earlier) {
    earlier.amounts.forEach(
        (name, amount) -> {
          if (!name.equals(STARTED)) {
            add(name.equals(ENDED) ? STARTED : name, amount.negate());
          }
        });
  }

  public UsageSum usage(String queue, String user) {
    SortedMap<String, BigDecimal> measured = under(MEASURED);
    SortedMap<String, BigDecimal> used = under(USED);
    // Use is rounded, so a trace of it may be left where nothing was measured.
    used.keySet().retainAll(measured.keySet());
    measured.keySet().forEach(name -> used.putIfAbsent(name, BigDecimal.ZERO));
    return new UsageSum(
        queue,
        user,
        count(STARTED),
        new ResourceSeconds(under(ASKED)),
        new ResourceSeconds(measured),
        new ResourceSeconds(used),
        lost(),
        WaitTotals.NONE);
  }

  boolean hasReceipts() {
    return count(RECEIPTS) != 0;
  }

  PreemptionTotals.Total receipts(String whose) {
    Map<String, Long> taken = new TreeMap<>();
    under(TAKEN).forEach((name, amount) -> taken.put(name, amount.longValue()));
    return new PreemptionTotals.Total(whose, count(RECEIPTS), Resources.of(taken), lost());
  }

  @JsonValue
  Map<String, BigDecimal> amounts() {
    return amounts;
  }

  private ResourceSeconds lost() {
    SortedMap<String, BigDecimal> lost = under(LOST);
    under(TAKEN).keySet().forEach(name -> lost.putIfAbsent(name, BigDecimal.ZERO));
    return new ResourceSeconds(lost);
  }

  private long count(String name) {
    return amounts.getOrDefault(name, BigDecimal.ZERO).longValue();
  }

  private SortedMap<String, BigDecimal> under(String prefix) {
    SortedMap<String, BigDecimal> found = new TreeMap<>();
    amounts.forEach(
        (name, amount) -> {
          if (name.startsWith(prefix) && amount.signum() > 0) {
            found.put(name.substring(prefix.length()), amount);
          }
        });
    return found;
  }

  private void add(String name, BigDecimal amount) {
    amounts.merge(name, amount, BigDecimal::add);
  }
}
