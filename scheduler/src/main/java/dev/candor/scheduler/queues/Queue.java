package dev.candor.scheduler.queues;

import dev.candor.model.api.QueueView;
import dev.candor.model.budget.Allotment;
import dev.candor.model.config.Limit;
import dev.candor.model.config.Portion;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.config.UserLimits;
import dev.candor.model.people.Directory;
import dev.candor.model.people.Person;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Slots;
import dev.candor.scheduler.room.Tally;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One queue. It keeps its identity, and so its use, when the configuration changes. The root has no
 * path and is in no line: it only holds the accounts of users across all queues.
 */
public final class Queue {
  private final Slots slots;
  private final Directory directory;
  private final @Nullable Queue parent;
  private final List<Queue> line;
  private final Account account;
  private final NavigableMap<String, Account> users = new TreeMap<>();
  private final Map<String, QueueUser> queueUsers = new LinkedHashMap<>();

  /** How many jobs of this leaf run or hold a claim. */
  private final NavigableMap<Integer, Integer> runningByPriority = new TreeMap<>();

  private QueueConfig config;
  private Amounts guarantee;

  /** What percentages beneath this queue are taken of. */
  private Resources guaranteeBase = Resources.NONE;

  private Resources maxBase = Resources.NONE;
  private Resources knownCapacity = Resources.NONE;

  private int activeUsers;
  private String lastStarter = "";
  private int startsInARow;

  Queue(Slots slots, Directory directory, @Nullable Queue parent, QueueConfig config) {
    this.slots = slots;
    this.directory = directory;
    this.parent = parent;
    this.config = config;
    this.guarantee = slots.amounts(Resources.NONE);
    this.account = new Account(this, null, guarantee);
    this.line =
        parent == null ? List.of() : Stream.concat(parent.line.stream(), Stream.of(this)).toList();
  }

  /**
   * Turns percentages into amounts, once the parent has. Guarantees shrink with the nodes that are
   * down. Limits do not, or an outage would be reported as a limit.
   */
  void resolve(Resources live, Resources known) {
    Resources promised = parent == null ? Resources.NONE : parent.guaranteeBase;
    Resources allowed = parent == null ? Resources.NONE : parent.maxBase;
    knownCapacity = known;
    guarantee = slots.amounts(config.guarantee().resolve(promised, live));
    guaranteeBase = promised.overriddenBy(guarantee.resources());
    limit(account, config.limit(), allowed);
    maxBase = allowed.overriddenBy(account.max().resources());
    users.forEach(this::limitUser);
    queueUsers.values().forEach(QueueUser::noteLimits);
  }

  private void limitUser(String user, Account userAccount) {
    limit(userAccount, limitOf(user), maxBase);
  }

  private Limit limitOf(String user) {
    return config.users().of(person(user));
  }

  Person person(String user) {
    return directory.person(user);
  }

  Queue root() {
    return parent == null ? this : parent.root();
  }

  public boolean isRoot() {
    return parent == null;
  }

  /**
   * Here or above. By the configuration alone, since a percentage of no nodes limits nothing yet.
   */
  boolean limits(String user) {
    return !limitOf(user).isEmpty() || (parent != null && parent.limits(user));
  }

  private void limit(Account limited, Limit limit, Resources base) {
    limited.limit(slots.amounts(limit.resources().resolve(base, knownCapacity)), limit);
  }

  public String path() {
    return config.path();
  }

  public double weight() {
    return config.weight();
  }

  public QueueTerms terms() {
    return config.terms();
  }

  public boolean isScavenger() {
    return terms().scavenger();
  }

  public boolean isLeaf() {
    return config.queues().isEmpty();
  }

  /** The queues from the top down to this one. */
  public List<Queue> line() {
    return line;
  }

  public boolean isWithin(Queue other) {
    int depth = other.line.size() - 1;
    return depth < 0 || (depth < line.size() && line.get(depth).equals(other));
  }

  /** This leaf's line, from where it parts with the other leaf's. Empty for the same leaf. */
  public List<Queue> sideAgainst(Queue other) {
    int shared = 0;
    while (shared < line.size() && other.isWithin(line.get(shared))) {
      shared++;
    }
    return line.subList(shared, line.size());
  }

  public Account account() {
    return account;
  }

  Account account(String user) {
    Account found = users.get(user);
    if (found == null) {
      found = new Account(this, user, account.max());
      limitUser(user, found);
      users.put(user, found);
    }
    return found;
  }

  /** Drops the users who have neither a job nor a past here, and gives their accounts. */
  List<Account> forgetUsers(long now) {
    queueUsers.values().removeIf(queueUser -> queueUser.own().liveJobs() == 0);
    List<Account> blank = users().filter(user -> user.isBlank(now)).toList();
    blank.forEach(user -> users.remove(user.user()));
    return blank;
  }

  /** The accounts of its users, by name. */
  public Stream<Account> users() {
    return users.values().stream();
  }

  Stream<Account> accounts() {
    return Stream.concat(Stream.of(account), users.values().stream());
  }

  public QueueUser queueUser(String user) {
    return queueUsers.computeIfAbsent(user, _ -> new QueueUser(this, user));
  }

  /** Its own, or one for that user. */
  public Stream<Allotment> budgetsFor(String user) {
    return Stream.concat(
        Stream.ofNullable(config.limit().budget()), Stream.ofNullable(limitOf(user).budget()));
  }

  public UserLimits userLimits() {
    return config.users();
  }

  /** Whether they may control its jobs, as an admin of this queue or of one above. */
  public boolean isAdministeredBy(Person person) {
    return person.isAmong(config.admins()) || (parent != null && parent.isAdministeredBy(person));
  }

  public Amounts guarantee() {
    return guarantee;
  }

  /** The limit of a user who has none by name. */
  public Resources userMax() {
    return config.users().general().resources().resolve(maxBase, knownCapacity);
  }

  public @Nullable Integer userMaxRunningJobs() {
    return config.users().general().runningJobs();
  }

  /** Those that users have by name. */
  public SortedMap<String, QueueView.UserLimit> namedLimits() {
    SortedMap<String, QueueView.UserLimit> limits = new TreeMap<>();
    config
        .users()
        .named()
        .forEach(
            (user, limit) ->
                limits.put(
                    user,
                    new QueueView.UserLimit(
                        limit.resources().resolve(maxBase, knownCapacity), limit.runningJobs())));
    return limits;
  }

  /**
   * The tightest limit on the user's memory here or above, if there is any. A percentage of nodes
   * that are yet to join gives {@link Long#MAX_VALUE}.
   */
  public OptionalLong memoryLimit(String user) {
    OptionalLong tightest = parent == null ? OptionalLong.empty() : parent.memoryLimit(user);
    Resources allowed = parent == null ? Resources.NONE : parent.maxBase;
    return tighter(tighter(tightest, config.limit(), allowed), limitOf(user), maxBase);
  }

  private OptionalLong tighter(OptionalLong other, Limit limit, Resources base) {
    Portion portion = limit.resources();
    if (portion.isEmpty()) {
      return other;
    }
    Resources amounts = portion.resolve(base, knownCapacity);
    boolean open =
        !portion.amounts().has(Resources.MEMORY)
            && base.get(Resources.MEMORY) == 0
            && knownCapacity.isEmpty();
    if (!amounts.has(Resources.MEMORY)
        && !(open && base.isEmpty() && portion.percentOfAll() != null)) {
      return other;
    }
    long amount = open ? Long.MAX_VALUE : amounts.get(Resources.MEMORY);
    return OptionalLong.of(Math.min(amount, other.orElse(Long.MAX_VALUE)));
  }

  /** Whether the guarantee covers a task that would be added to what is planned. */
  public boolean covers(Tally task) {
    return covers(account.counted(), task, 1);
  }

  /**
   * Whether the guarantee names a resource of the task, and holds the queue's use in each such one.
   *
   * @param times 1 to add the task to the use, 0 if the use includes it
   */
  public boolean covers(Tally use, Tally task, int times) {
    boolean named = false;
    for (int i = 0; i < guarantee.size(); i++) {
      long amount = task.get(guarantee.slot(i));
      if (amount > 0 && use.get(guarantee.slot(i)) + times * amount > guarantee.value(i)) {
        return false;
      }
      named |= amount > 0;
    }
    return named;
  }

  /** Whether its own guarantee, or one above it, covers the task. */
  public boolean isCovered(Tally task) {
    for (Queue queue : line()) {
      if (queue.covers(task)) {
        return true;
      }
    }
    return false;
  }

  void configure(QueueConfig next) {
    config = next;
  }

  void countActiveUsers(int change) {
    activeUsers += change;
  }

  void countRunningJob(int priority, int sign) {
    runningByPriority.merge(
        priority, sign, (jobs, change) -> jobs + change == 0 ? null : jobs + change);
  }

  public boolean runsAnyBelow(int priority) {
    return !runningByPriority.isEmpty() && runningByPriority.firstKey() < priority;
  }

  public int liveJobs() {
    return account.liveJobs();
  }

  /** The users who run or wait in this leaf. */
  public int activeUsers() {
    return activeUsers;
  }

  public boolean isOpenTo(String user) {
    return terms().admits(person(user));
  }

  public void noteStarts(String user, int starts) {
    startsInARow = startsInARow(user) + starts;
    lastStarter = user;
  }

  public String lastStarter() {
    return lastStarter;
  }

  /** How many of this leaf's latest starts were all this user's. */
  public int startsInARow(String user) {
    return user.equals(lastStarter) ? startsInARow : 0;
  }
}
