package dev.candor.scheduler.queues;

import dev.candor.model.config.Config;
import dev.candor.model.config.Limit;
import dev.candor.model.config.Portion;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.config.QueueTerms;
import dev.candor.model.event.Event;
import dev.candor.model.people.Directory;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.PastUse;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Slots;
import dev.candor.scheduler.room.Tally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** All queues, and the bookkeeping of their use. */
public final class QueueTree {
  private static final long SWEEP_MILLIS = Duration.ofHours(1).toMillis();

  private final Slots slots;
  private final Tally liveCapacity;
  private final Tally knownCapacity;
  private final List<Account> unsaved = new ArrayList<>();
  private final Directory directory = new Directory();
  private final Queue root;
  private Map<String, Queue> byPath = new LinkedHashMap<>();

  private long nextSweep;
  private int scavenging;

  /** The capacities are read as they change. */
  public QueueTree(Slots slots, Config config, Tally liveCapacity, Tally knownCapacity) {
    this.root = new Queue(slots, directory, null, rootOf(config));
    this.slots = slots;
    this.liveCapacity = liveCapacity;
    this.knownCapacity = knownCapacity;
  }

  /** Replaces the tree. {@link #resize} must follow before any limit is read. */
  public void configure(Config config) {
    directory.configure(config.groups());
    root.configure(rootOf(config));
    Map<String, Queue> old = byPath;
    byPath = new LinkedHashMap<>();
    add(config.queues(), root, old);
  }

  private static QueueConfig rootOf(Config config) {
    return new QueueConfig(
        "",
        1,
        Portion.NONE,
        Limit.NONE,
        config.users(),
        List.of(),
        QueueTerms.DEFAULTS,
        config.queues());
  }

  /** After a change to it, {@link #resize} must follow before any limit is read. */
  public Directory directory() {
    return directory;
  }

  private void add(List<QueueConfig> configs, Queue parent, Map<String, Queue> old) {
    for (QueueConfig config : configs) {
      Queue queue =
          old.computeIfAbsent(config.path(), _ -> new Queue(slots, directory, parent, config));
      queue.configure(config);
      byPath.put(config.path(), queue);
      add(config.queues(), queue, old);
    }
  }

  /** Takes shares and percentages anew, after the nodes or the configuration changed. */
  public void resize(long now) {
    Resources live = slots.resources(liveCapacity);
    Resources known = slots.resources(knownCapacity);
    root.resolve(live, known);
    for (Queue queue : all()) {
      queue.resolve(live, known);
      queue
          .accounts()
          .filter(account -> account.hasShare() || account.used().dominantShare(liveCapacity) > 0)
          .forEach(account -> reshare(account, now));
    }
  }

  /** Parents come before their children. */
  public Collection<Queue> all() {
    return byPath.values();
  }

  public Optional<Queue> find(String path) {
    return Optional.ofNullable(byPath.get(path));
  }

  /** Adds to (+1) or takes from (-1) what the user's running attempts hold. */
  public void use(QueueUser queueUser, Amounts amounts, int sign, long now) {
    queueUser.scavenge(Account::usedByScavengers, amounts, sign);
    scavenging += queueUser.leaf().isScavenger() ? sign : 0;
    for (Account account : queueUser.accounts()) {
      account.used().add(amounts, sign);
      reshare(account, now);
    }
  }

  /** Whether any attempt of a scavenger runs. */
  public boolean isScavenging() {
    return scavenging > 0;
  }

  /**
   * After a change to which queues are scavengers. {@link #recountScavenger} must follow for each
   * attempt and claimed seat.
   */
  public void forgetScavengers() {
    scavenging = 0;
    Stream.concat(all().stream(), Stream.of(root))
        .flatMap(Queue::accounts)
        .forEach(Account::forgetScavengers);
  }

  public void recountScavenger(QueueUser queueUser, Amounts amounts, boolean runs, boolean stays) {
    scavenging += runs && queueUser.leaf().isScavenger() ? 1 : 0;
    queueUser.scavenge(Account::usedByScavengers, amounts, runs ? 1 : 0);
    queueUser.scavenge(Account::plannedByScavengers, amounts, stays ? 1 : 0);
  }

  /** The use of these amounts between two past moments counts against nobody. */
  public void refund(QueueUser queueUser, Amounts amounts, long from, long to, long now) {
    for (Account account : queueUser.accounts()) {
      reshare(account, now);
      if (!account.overlooks(queueUser)) {
        account.refund(Tally.of(amounts).dominantShare(liveCapacity), from, to);
      }
    }
  }

  private void reshare(Account account, long now) {
    // Users are ranked only within a leaf.
    if (account.user() == null || account.queue().isLeaf()) {
      account.reshare(liveCapacity, now);
      if (account.setUnsaved(true)) {
        unsaved.add(account);
      }
    }
  }

  public void restore(PastUse use) {
    find(use.queue())
        .ifPresent(
            queue ->
                (use.user().isEmpty() ? queue.account() : queue.account(use.user())).restore(use));
  }

  public List<PastUse> pastUse() {
    return all().stream().flatMap(Queue::accounts).map(Account::save).toList();
  }

  public void save(List<Event> events, long now) {
    for (Account account : unsaved) {
      account.setUnsaved(false);
      events.add(new Event.UseSaved(account.save()));
    }
    unsaved.clear();
    if (now >= nextSweep) {
      nextSweep = now + SWEEP_MILLIS;
      Stream.concat(all().stream(), Stream.of(root))
          .flatMap(queue -> queue.forgetUsers(now).stream())
          .map(Account::save)
          .filter(use -> !use.isBlank())
          .forEach(
              use -> events.add(new Event.UseSaved(new PastUse(use.queue(), use.user(), 0, 0))));
    }
  }
}
