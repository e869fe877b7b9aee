package dev.candor.scheduler.budget;

import dev.candor.model.budget.Allotment;
import dev.candor.model.budget.Renewal;
import dev.candor.model.budget.Spending;
import dev.candor.model.resource.ResourceSeconds;
import java.math.BigDecimal;

/** The present period of one budget. It outlasts the budget, so a slip in a file wipes nothing. */
public final class Ledger {
  private Spending spending;
  private ResourceSeconds held = ResourceSeconds.NONE;

  Ledger(Spending spending) {
    this.spending = spending;
  }

  public Spending spending() {
    return spending;
  }

  /** For the time limits of running attempts and of claims. */
  public ResourceSeconds held() {
    return held;
  }

  /** Never below 0, as it might be after the budget was lowered. */
  public BigDecimal left(Allotment budget, String resource) {
    return unspent(budget, resource).subtract(held.get(resource)).max(BigDecimal.ZERO);
  }

  /** The most that ends and renewals could ever leave. */
  public BigDecimal most(Allotment budget, String resource) {
    return budget.per() == Renewal.ONCE ? unspent(budget, resource) : budget.total().get(resource);
  }

  private BigDecimal unspent(Allotment budget, String resource) {
    return budget
        .total()
        .get(resource)
        .subtract(spending.spent().get(resource))
        .max(BigDecimal.ZERO);
  }

  boolean covers(long start) {
    return start >= spending.since();
  }

  boolean isUsed() {
    return spending.firstUse() != null;
  }

  void hold(ResourceSeconds change) {
    held = held.plus(change);
  }

  void releaseAll() {
    held = ResourceSeconds.NONE;
  }

  /** Returns whether that is news. */
  boolean noteUse(long start) {
    Long first = spending.firstUse();
    boolean earlier = first == null || start < first;
    if (earlier) {
      spending = spending.with(start, spending.spent());
    }
    return earlier;
  }

  void spend(ResourceSeconds change) {
    spending = spending.with(spending.firstUse(), spending.spent().plus(change));
  }

  void renew(long now, long offset) {
    spending = Spending.opening(spending.queue(), spending.user(), spending.per(), now, offset);
  }

  /** After the wall clock was set back, which gives nothing back. */
  void rename(long period) {
    spending =
        new Spending(
            spending.queue(),
            spending.user(),
            spending.per(),
            period,
            spending.since(),
            spending.firstUse(),
            spending.spent());
  }
}
