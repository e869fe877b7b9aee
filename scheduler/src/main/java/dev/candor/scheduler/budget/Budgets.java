package dev.candor.scheduler.budget;

import static java.util.Objects.requireNonNull;

import dev.candor.model.budget.Allotment;
import dev.candor.model.budget.Renewal;
import dev.candor.model.budget.Spending;
import dev.candor.model.event.Event;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.QueueUser;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ledgers of all budgets. A task's whole time limit is held from its start, so none is ever
 * stopped for a budget, and its end settles what it really used.
 */
public final class Budgets {
  private record Key(String queue, String user, Renewal per) {}

  private final Map<Key, Ledger> ledgers = new LinkedHashMap<>();
  private final Map<ActiveAttempt, Charge> running = new HashMap<>();
  private final Map<Claim, Charge> claimed = new HashMap<>();

  /** Of the gangs whose members are ending. */
  private final Map<ActiveJob, Bill> gangs = new HashMap<>();

  private final Set<Ledger> unsaved = new LinkedHashSet<>();
  private final LongSupplier clock;

  /** By how much the calendar is ahead of the cluster's time. */
  private long offset;

  /** The day, on the calendar, in which the periods were last checked. */
  private long checkedDay = Long.MIN_VALUE;

  public Budgets(LongSupplier clock) {
    this.clock = clock;
  }

  public void setOffset(long millis) {
    offset = millis;
  }

  public void restore(Spending row) {
    ledgers.put(new Key(row.queue(), row.user(), row.per()), new Ledger(row));
  }

  /** For an account that has a budget. */
  public Ledger of(Account account) {
    Renewal per = requireNonNull(account.budget()).per();
    Key key = new Key(account.queue().path(), Objects.requireNonNullElse(account.user(), ""), per);
    return ledgers.computeIfAbsent(key, _ -> fresh(key.queue(), key.user(), per));
  }

  /** One of which nothing is spent, and which is not kept. */
  public Ledger fresh(String queue, String user, Renewal per) {
    return new Ledger(Spending.opening(queue, user, per, clock.getAsLong(), offset));
  }

  /** Those that have been used in their period. */
  public Stream<Ledger> used() {
    return ledgers.values().stream().filter(Ledger::isUsed);
  }

  /** In the cluster's time. */
  public OptionalLong renewal(Renewal per) {
    return per.end(clock.getAsLong() + offset).stream().map(end -> end - offset).findFirst();
  }

  /** When time alone next gives anything back. */
  public long nextRenewal() {
    return ledgers.isEmpty()
        ? ActiveAttempt.NEVER
        : used()
            .map(ledger -> ledger.spending().per())
            .distinct()
            .flatMapToLong(per -> renewal(per).stream())
            .min()
            .orElse(ActiveAttempt.NEVER);
  }

  /** Whether a period may have ended. */
  public boolean isDue() {
    return !ledgers.isEmpty() && checkedDay != Renewal.DAY.start(clock.getAsLong() + offset);
  }

  /** Begins the periods that are due. {@link #recount} must follow. */
  public void renew() {
    long now = clock.getAsLong();
    checkedDay = Renewal.DAY.start(now + offset);
    for (Ledger ledger : ledgers.values()) {
      Spending old = ledger.spending();
      long period = old.per().start(now + offset);
      if (period != old.period() && ledger.isUsed()) {
        unsaved.add(ledger);
      }
      if (period > old.period()) {
        ledger.renew(now, offset);
      } else if (period < old.period()) {
        ledger.rename(period);
      }
    }
  }

  /** Holds everything anew, after a change to the periods or to who has a budget. */
  public void recount(Iterable<ActiveAttempt> attempts, Iterable<Claim> claims) {
    running.clear();
    claimed.clear();
    ledgers.values().forEach(Ledger::releaseAll);
    attempts.forEach(this::hold);
    claims.forEach(this::hold);
  }

  /** The first of the user's budgets that has too little left. */
  public @Nullable Overdraft overdraft(QueueUser user, Cost cost) {
    return first(user, account -> overdraft(account, cost, of(account)::left));
  }

  /** The same, by another measure of what is left. */
  public static @Nullable Overdraft overdraft(
      Account account, Cost cost, BiFunction<Allotment, String, BigDecimal> left) {
    Allotment budget = requireNonNull(account.budget());
    for (String resource : budget.hours().names()) {
      BigDecimal needed = cost.bounded().get(resource);
      if (cost.endless().get(resource) > 0) {
        return new Overdraft(account, resource, null);
      }
      if (needed.compareTo(left.apply(budget, resource)) > 0) {
        return new Overdraft(account, resource, needed);
      }
    }
    return null;
  }

  /** The first that neither the end of a task nor that of a period would mend. */
  public @Nullable Overdraft lasting(QueueUser user, Cost cost) {
    return first(user, account -> overdraft(account, cost, of(account)::most));
  }

  private static @Nullable Overdraft first(
      QueueUser user, Function<Account, @Nullable Overdraft> check) {
    return user.budgeted().stream()
        .flatMap(account -> Stream.ofNullable(check.apply(account)))
        .findFirst()
        .orElse(null);
  }

  public boolean affords(ActiveJob job, Placement placement) {
    return job.queueUser().budgeted().isEmpty()
        || overdraft(job.queueUser(), Cost.of(placement, job.timeLimits())) == null;
  }

  /** The same in place of what is held for the job's claim. */
  public boolean affords(Claim claim, Placement placement) {
    boolean wasHeld = claimed.containsKey(claim);
    release(claim);
    boolean affords = affords(claim.job(), placement);
    if (wasHeld) {
      hold(claim);
    }
    return affords;
  }

  public void hold(ActiveAttempt attempt) {
    if (!attempt.job().queueUser().budgeted().isEmpty()) {
      long start = attempt.attempt().startedAt();
      Charge charge =
          charge(attempt, attempt.deadline() == ActiveAttempt.NEVER ? start : attempt.deadline());
      running.put(attempt, hold(charge));
      charge.ledgers().stream().filter(ledger -> ledger.noteUse(start)).forEach(unsaved::add);
    }
  }

  /** Counts a claim in (+1) or out (-1). */
  public void count(Claim claim, int sign) {
    if (sign > 0) {
      hold(claim);
    } else {
      release(claim);
    }
  }

  /** A task that only moves is held for already. */
  private void hold(Claim claim) {
    ActiveJob job = claim.job();
    if (!job.queueUser().budgeted().isEmpty() && !claim.isMove()) {
      ResourceSeconds cost = Cost.of(claim.placement(), job.timeLimits()).bounded();
      claimed.put(claim, hold(charge(job.queueUser(), cost, clock.getAsLong())));
    }
  }

  private static Charge hold(Charge charge) {
    charge.ledgers().forEach(ledger -> ledger.hold(charge.amount()));
    return charge;
  }

  public void release(ActiveAttempt attempt) {
    release(running.isEmpty() ? null : running.remove(attempt));
  }

  private void release(Claim claim) {
    release(claimed.remove(claim));
  }

  private static void release(@Nullable Charge charge) {
    if (charge != null) {
      charge.ledgers().forEach(ledger -> ledger.hold(charge.amount().negated()));
    }
  }

  /** Charges the work of an attempt that has ended, up to that moment. Its grace is free. */
  public Bill settle(ActiveAttempt attempt, long until) {
    release(attempt);
    ActiveJob job = attempt.job();
    Bill bill =
        job.lifecycle().parksEndedTasks()
            ? gangs.computeIfAbsent(job, _ -> new Bill())
            : new Bill();
    if (job.tasks().running() == 0 && !gangs.isEmpty()) {
      gangs.remove(job);
    }
    if (!job.queueUser().budgeted().isEmpty()) {
      Charge charge = charge(attempt, Math.min(until, attempt.deadline()));
      if (bill.add(charge)) {
        charge.ledgers().forEach(ledger -> spend(ledger, charge.amount()));
      }
    }
    return bill;
  }

  /** Gives a run's charges back, but for those whose period is over. */
  public void refund(Bill bill) {
    for (Charge charge : bill.forgive()) {
      charge.ledgers().stream()
          .filter(ledger -> ledger.covers(charge.start()))
          .forEach(ledger -> spend(ledger, charge.amount().negated()));
    }
  }

  private void spend(Ledger ledger, ResourceSeconds change) {
    ledger.spend(change);
    unsaved.add(ledger);
  }

  private Charge charge(ActiveAttempt attempt, long until) {
    long start = attempt.attempt().startedAt();
    return charge(
        attempt.job().queueUser(),
        ResourceSeconds.of(attempt.attempt().resources(), until - start),
        start);
  }

  private Charge charge(QueueUser user, ResourceSeconds amount, long start) {
    return new Charge(
        user.budgeted().stream().map(this::of).filter(ledger -> ledger.covers(start)).toList(),
        amount,
        start);
  }

  /** What the running attempts have used so far, of each ledger. */
  public Map<Ledger, ResourceSeconds> inProgress() {
    Map<Ledger, ResourceSeconds> sums = new HashMap<>();
    for (ActiveAttempt attempt : running.keySet()) {
      Charge charge = charge(attempt, Math.min(clock.getAsLong(), attempt.deadline()));
      charge
          .ledgers()
          .forEach(ledger -> sums.merge(ledger, charge.amount(), ResourceSeconds::plus));
    }
    return sums;
  }

  public void save(List<Event> events) {
    unsaved.forEach(
        ledger -> events.add(new Event.SpendingSaved(clock.getAsLong(), ledger.spending())));
    unsaved.clear();
  }
}
