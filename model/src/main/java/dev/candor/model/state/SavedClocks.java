package dev.candor.model.state;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The wait clocks as events have told of them, for all who count the jobs that wait by reason. */
public final class SavedClocks {
  private record Entry(
      WaitClock clock, int jobs, WaitChanges.Waiters waiters, @Nullable SharedClock followed) {}

  private static final class Followers {
    final Map<Long, Entry> clocks = new LinkedHashMap<>();
    SharedClock shared;

    Followers(SharedClock shared) {
      this.shared = shared;
    }
  }

  private final Map<Long, Entry> entries = new HashMap<>();
  private final Map<Long, Followers> byShared = new HashMap<>();
  private final WaitChanges changes = new WaitChanges();

  /** From clocks that follow none, as they do after a load. */
  public SavedClocks(Collection<WaitClock> clocks) {
    clocks.forEach(
        clock ->
            entries.put(clock.id(), new Entry(clock, clock.jobs(), changes.hold(clock), null)));
  }

  /** Returns what it replaces. */
  public Optional<WaitClock> save(WaitClock clock, @Nullable SharedClock followed, long at) {
    changes.moveTo(at);
    Optional<WaitClock> before = Optional.ofNullable(entries.remove(clock.id())).map(this::leave);
    if (clock.jobs() > 0) {
      Entry entry = new Entry(clock, clock.jobs(), changes.hold(clock), followed);
      changes.count(entry.waiters(), clock.reason(), clock.jobs());
      entries.put(clock.id(), entry);
      if (followed != null) {
        byShared
            .computeIfAbsent(followed.id(), _ -> new Followers(followed))
            .clocks
            .put(clock.id(), entry);
      }
    }
    return before;
  }

  private WaitClock leave(Entry entry) {
    WaitClock last = present(entry);
    changes.count(entry.waiters(), last.reason(), -last.jobs());
    changes.release(entry.waiters());
    if (entry.followed() != null) {
      byShared.computeIfPresent(
          entry.followed().id(),
          (_, followers) -> {
            followers.clocks.remove(last.id());
            return followers.clocks.isEmpty() ? null : followers;
          });
    }
    return last;
  }

  /** Since the last call, in the order of the events. */
  public List<WaitChange> takeChanges() {
    return changes.take();
  }

  public void change(SharedClock shared) {
    Followers followers = byShared.get(shared.id());
    if (followers != null) {
      changes.moveTo(shared.since());
      for (Entry entry : followers.clocks.values()) {
        changes.count(entry.waiters(), followers.shared.reason(), -entry.jobs());
        changes.count(entry.waiters(), shared.reason(), entry.jobs());
      }
      followers.shared = shared;
    }
  }

  /** As they are now. */
  public Stream<WaitClock> all() {
    return entries.values().stream().map(this::present);
  }

  private WaitClock present(Entry entry) {
    SharedClock then = entry.followed();
    return then == null
        ? entry.clock()
        : shared(then.id()).orElseThrow().carry(entry.clock(), then);
  }

  /** Empty unless some clock follows it. */
  public Optional<SharedClock> shared(long id) {
    return Optional.ofNullable(byShared.get(id)).map(followers -> followers.shared);
  }

  /** The id of the shared clock that this clock follows, if any. */
  public Optional<Long> followedBy(long clock) {
    return Optional.ofNullable(entries.get(clock)).map(Entry::followed).map(SharedClock::id);
  }

  /** The followers of a shared clock, or else just this clock. */
  public Set<Long> under(long id) {
    Followers followers = byShared.get(id);
    return followers == null ? Set.of(id) : followers.clocks.keySet();
  }
}
