package dev.candor.scheduler.queues;

import dev.candor.model.budget.Allotment;
import dev.candor.model.config.Limit;
import dev.candor.model.state.PastUse;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Tally;
import java.time.Duration;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The use, limits and standing of a queue with all beneath it, or of one user in such a queue. */
public final class Account {
  private static final double HALF_LIFE = Duration.ofDays(7).toMillis();

  private final Queue queue;
  private final @Nullable String user;

  /** What running attempts hold. */
  private final Tally used = new Tally();

  /** What will be held once stopping attempts have gone and claims have started. */
  private final Tally planned = new Tally();

  /**
   * The parts of those two that are the work of scavengers beneath, unless this is a scavenger
   * itself.
   */
  private Tally usedByScavengers = new Tally();

  private Tally plannedByScavengers = new Tally();

  private Amounts max;
  private @Nullable Integer maxRunningJobs;
  private @Nullable Allotment budget;
  private int runningJobs;
  private int liveJobs;
  private boolean unsaved;

  private double share;
  private double pastShare;
  private long pastAt;

  Account(Queue queue, @Nullable String user, Amounts max) {
    this.queue = queue;
    this.user = user;
    this.max = max;
  }

  public Queue queue() {
    return queue;
  }

  /** Null for the queue as a whole. */
  public @Nullable String user() {
    return user;
  }

  public Tally used() {
    return used;
  }

  public Tally planned() {
    return planned;
  }

  /**
   * What is planned, as it counts for standing, fair shares and guarantees. Callers must not change
   * it.
   */
  public Tally counted() {
    return planned.less(plannedByScavengers);
  }

  Tally usedByScavengers() {
    return usedByScavengers;
  }

  Tally plannedByScavengers() {
    return plannedByScavengers;
  }

  void forgetScavengers() {
    usedByScavengers = new Tally();
    plannedByScavengers = new Tally();
  }

  /** Whether what the user holds here is left out of what is {@link #counted}. */
  public boolean overlooks(QueueUser queueUser) {
    return queueUser.leaf().isScavenger() && !queue.isScavenger();
  }

  public Amounts max() {
    return max;
  }

  public int runningJobs() {
    return runningJobs;
  }

  public int liveJobs() {
    return liveJobs;
  }

  public @Nullable Integer maxRunningJobs() {
    return maxRunningJobs;
  }

  /** Whether it has a max of resources, or of running jobs. */
  public boolean isLimited() {
    return max().size() > 0 || maxRunningJobs() != null;
  }

  public @Nullable Allotment budget() {
    return budget;
  }

  /** "queue lab", "user ann in queue lab". */
  public String mention() {
    if (queue.isRoot()) {
      return "user " + user + " in the whole cluster";
    }
    return (user == null ? "" : "user " + user + " in ") + "queue " + queue.path();
  }

  /** Where the configuration gives it a setting such as "max". */
  public String source(String setting) {
    return "the %s of %s"
        .formatted(
            user == null ? setting : queue.userLimits().keyOf(queue.person(user), setting),
            queue.isRoot() ? "the cluster" : "queue " + queue.path());
  }

  /** How many more jobs may begin to run. */
  public int spareJobs() {
    return maxRunningJobs == null ? Integer.MAX_VALUE : maxRunningJobs - runningJobs;
  }

  /** The entry of {@link #max} that {@code asked} would pass on top of {@code use}, or -1. */
  public int firstExceeded(Tally use, Tally asked) {
    for (int entry = 0; entry < max.size(); entry++) {
      if (exceeds(entry, use, asked)) {
        return entry;
      }
    }
    return -1;
  }

  /** The slots of all such entries. */
  public BitSet exceeded(Tally use, Tally asked) {
    BitSet slots = new BitSet();
    for (int entry = 0; entry < max.size(); entry++) {
      slots.set(max.slot(entry), exceeds(entry, use, asked));
    }
    return slots;
  }

  private boolean exceeds(int entry, Tally use, Tally asked) {
    long amount = asked.get(max.slot(entry));
    return amount > 0 && use.get(max.slot(entry)) + amount > max.value(entry);
  }

  public boolean allows(Tally use, Tally asked) {
    return firstExceeded(use, asked) < 0;
  }

  /** Whether what the user holds counts here. */
  public boolean includes(QueueUser queueUser) {
    return (user == null || user.equals(queueUser.user())) && queueUser.leaf().isWithin(queue);
  }

  /** Present dominant share, counting claims, plus mean past dominant share. Lower goes first. */
  public double standing(Tally cluster, long now) {
    return counted().dominantShare(cluster) + past(now);
  }

  private double past(long now) {
    if (now <= pastAt || (share == 0 && pastShare == 0)) {
      return pastShare;
    }
    if (share == 0 && now - pastAt >= PastUse.REMEMBERED_MILLIS) {
      return 0;
    }
    double kept = StrictMath.pow(0.5, (now - pastAt) / HALF_LIFE);
    return pastShare * kept + share * (1 - kept);
  }

  /** Closes the period of the old share, after the use or the cluster's size changed. */
  void reshare(Tally cluster, long now) {
    pastShare = past(now);
    pastAt = Math.max(pastAt, now);
    share = used.less(usedByScavengers).dominantShare(cluster);
  }

  /** Takes out of the past what holding this share between two moments added to it. */
  void refund(double held, long from, long to) {
    double added =
        held
            * (StrictMath.pow(0.5, (pastAt - to) / HALF_LIFE)
                - StrictMath.pow(0.5, (pastAt - from) / HALF_LIFE));
    pastShare = Math.max(0, pastShare - added);
  }

  /** Whether a new account would do just as well. */
  boolean isBlank(long now) {
    return liveJobs == 0 && share == 0 && past(now) == 0;
  }

  void limit(Amounts resolved, Limit limit) {
    max = resolved;
    maxRunningJobs = limit.runningJobs();
    budget = limit.budget();
  }

  void countLiveJob(int sign) {
    liveJobs += sign;
  }

  void countRunningJob(int sign) {
    runningJobs += sign;
  }

  /** Returns whether that is a change. */
  boolean setUnsaved(boolean next) {
    boolean changes = unsaved != next;
    unsaved = next;
    return changes;
  }

  boolean hasShare() {
    return share > 0;
  }

  PastUse save() {
    return new PastUse(queue.path(), Objects.requireNonNullElse(user, ""), pastShare, pastAt);
  }

  void restore(PastUse use) {
    pastShare = use.share();
    pastAt = use.at();
  }
}
