package dev.candor.model.state;

import dev.candor.model.job.WaitReason;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The wait clocks as events have told of them, for all who count the jobs that wait by reason. */
public final class SavedClocks {
  /** Hears that so many more, or fewer, of a clock's jobs wait for a reason. */
  @FunctionalInterface
  public interface Counter {
    void count(WaitClock clock, WaitReason reason, int jobs);
  }

  private record Entry(WaitClock clock, @Nullable SharedClock followed) {}

  private static final class Followers {
    final Map<Long, WaitClock> clocks = new LinkedHashMap<>();
    SharedClock shared;

    Followers(SharedClock shared) {
      this.shared = shared;
    }
  }

  private final Map<Long, Entry> entries = new HashMap<>();
  private final Map<Long, Followers> byShared = new HashMap<>();

  /** From clocks that follow none, as they do after a load. */
  public SavedClocks(Collection<WaitClock> clocks) {
    clocks.forEach(clock -> entries.put(clock.id(), new Entry(clock, null)));
  }

  /** Returns what it replaces. */
  public Optional<WaitClock> save(
      WaitClock clock, @Nullable SharedClock followed, Counter counter) {
    Optional<WaitClock> before = Optional.ofNullable(entries.remove(clock.id())).map(this::leave);
    before.ifPresent(old -> counter.count(old, old.reason(), -old.jobs()));
    counter.count(clock, clock.reason(), clock.jobs());
    if (clock.jobs() > 0) {
      entries.put(clock.id(), new Entry(clock, followed));
      if (followed != null) {
        byShared
            .computeIfAbsent(followed.id(), _ -> new Followers(followed))
            .clocks
            .put(clock.id(), clock);
      }
    }
    return before;
  }

  private WaitClock leave(Entry entry) {
    WaitClock last = present(entry);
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

  public void change(SharedClock shared, Counter counter) {
    Followers followers = byShared.get(shared.id());
    if (followers != null) {
      for (WaitClock clock : followers.clocks.values()) {
        counter.count(clock, followers.shared.reason(), -clock.jobs());
        counter.count(clock, shared.reason(), clock.jobs());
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
