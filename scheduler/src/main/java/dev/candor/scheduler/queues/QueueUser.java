package dev.candor.scheduler.queues;

import dev.candor.model.people.Person;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Tally;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** One user in one leaf, with every account that their work counts in. */
public final class QueueUser {
  private final Queue leaf;
  private final String user;
  private final List<Account> accounts;
  private final Account own;
  private List<Account> limited = List.of();
  private List<Account> budgeted = List.of();
  private boolean ownLimit;
  private int readyJobs;
  private double served;

  QueueUser(Queue leaf, String user) {
    this.leaf = leaf;
    this.user = user;
    this.own = leaf.account(user);
    List<Queue> upward = leaf.line().reversed();
    this.accounts =
        Stream.concat(
                upward.stream().map(Queue::account),
                Stream.concat(upward.stream(), Stream.of(leaf.root()))
                    .map(queue -> queue.account(user)))
            .toList();
    noteLimits();
  }

  /** To be called when the limits have been resolved anew. */
  void noteLimits() {
    ownLimit = leaf.limits(user);
    budgeted = accounts.stream().filter(account -> account.budget() != null).toList();
    limited = accounts.stream().filter(Account::isLimited).toList();
  }

  public Queue leaf() {
    return leaf;
  }

  public String user() {
    return user;
  }

  public Person person() {
    return leaf.person(user);
  }

  /** Those of its accounts that have a budget. */
  public List<Account> budgeted() {
    return budgeted;
  }

  /** The user's account in the leaf. */
  public Account own() {
    return own;
  }

  /** The queues' accounts from the leaf up, then the user's in each: the order of their limits. */
  public List<Account> accounts() {
    return accounts;
  }

  /** Those of its accounts that have any limit, in the same order. */
  public List<Account> limited() {
    return limited;
  }

  /** Whether any limit counts this user apart from the others in the leaf. */
  public boolean hasOwnLimit() {
    return ownLimit;
  }

  /** Whether each of its limits allows so much more, on top of this use of its account. */
  public boolean allows(Function<Account, Tally> use, Tally asked) {
    return limited.stream().allMatch(account -> account.allows(use.apply(account), asked));
  }

  /** The tightest of all its limits. */
  public Resources ceiling() {
    return accounts.stream()
        .map(account -> account.max().resources())
        .reduce(Resources.NONE, Resources::tighter);
  }

  public boolean hasJobCap() {
    for (Account account : limited) {
      if (account.maxRunningJobs() != null) {
        return true;
      }
    }
    return false;
  }

  /** Counts a job in (+1) or out (-1) of those that have not ended. */
  public void countLiveJob(int sign) {
    int before = Integer.signum(own.liveJobs());
    accounts.forEach(account -> account.countLiveJob(sign));
    leaf.countActiveUsers(Integer.signum(own.liveJobs()) - before);
  }

  /** Counts a job in (+1) or out (-1) of those that only the cluster keeps waiting. */
  public void countReadyJob(int sign) {
    readyJobs += sign;
    served = readyJobs == 0 ? 0 : served;
  }

  /**
   * The work that they have started since they last had no job ready, in milliseconds of all that
   * the leaf held.
   */
  public double served() {
    return served;
  }

  public boolean isWaiting() {
    return readyJobs > 0;
  }

  public void serve(double millis) {
    served += millis;
  }

  /** Counts a job in (+1) or out (-1) of those that run or hold a claim. */
  public void countRunningJob(int priority, int sign) {
    leaf.countRunningJob(priority, sign);
    accounts.forEach(account -> account.countRunningJob(sign));
  }

  /** Adds to (+1) or takes from (-1) what is planned. */
  public void plan(Amounts amounts, int sign) {
    for (Account account : accounts) {
      account.planned().add(amounts, sign);
    }
    scavenge(Account::plannedByScavengers, amounts, sign);
  }

  /**
   * Counts a scavenger's amounts in (+1) or out (-1) of a part of the accounts that overlook them.
   */
  void scavenge(Function<Account, Tally> part, Amounts amounts, int sign) {
    if (leaf.isScavenger()) {
      accounts.stream()
          .filter(account -> account.overlooks(this))
          .forEach(account -> part.apply(account).add(amounts, sign));
    }
  }
}
