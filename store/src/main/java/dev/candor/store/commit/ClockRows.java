package dev.candor.store.commit;

import static dev.candor.store.sql.Columns.json;

import dev.candor.model.event.Event;
import dev.candor.model.job.WaitReason;
import dev.candor.model.state.SavedClocks;
import dev.candor.model.state.SharedClock;
import dev.candor.model.state.WaitChange;
import dev.candor.model.state.WaitClock;
import dev.candor.store.sql.Session;
import dev.candor.store.totals.SurgeWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clocks that one commit saves, and from them when how many jobs began or ceased to wait. */
final class ClockRows {
  /** For so many changes at one moment, rows of their own would be as many pages to write. */
  private static final int SURGE = 64;

  private final SavedClocks clocks;
  private final SurgeWriter surges;
  private final long lastAlive;
  private final List<WaitChange> downtime = new ArrayList<>();
  private final Set<Long> touchedShared = new LinkedHashSet<>();
  private final Map<Long, Event.ClockSaved> lastSaved = new LinkedHashMap<>();
  private final Map<Statement, List<List<?>>> rows = new EnumMap<>(Statement.class);

  /** Takes the clocks as they are stored, and keeps them up to date. */
  ClockRows(SavedClocks clocks, SurgeWriter surges, long lastAlive) {
    this.surges = surges;
    this.clocks = clocks;
    this.lastAlive = lastAlive;
  }

  void add(Event.ClockSaved saved) {
    WaitClock clock = saved.clock();
    lastSaved.put(clock.id(), saved);
    clocks.followedBy(clock.id()).ifPresent(touchedShared::add);
    clocks
        .save(clock, saved.followed(), saved.at())
        .ifPresent(before -> countDowntime(before, clock));
    clocks.followedBy(clock.id()).ifPresent(touchedShared::add);
  }

  void add(SharedClock changed) {
    touchedShared.add(changed.id());
    clocks.change(changed);
  }

  void execute(Session session) throws SQLException {
    lastSaved.values().forEach(this::writeClock);
    touchedShared.forEach(this::writeShared);
    for (List<WaitChange> changes : byMoment()) {
      if (changes.size() >= SURGE) {
        surges.add(session.handle(), changes);
      } else {
        changes.forEach(this::writeCount);
      }
    }
    for (Map.Entry<Statement, List<List<?>>> batch : rows.entrySet()) {
      session.execute(batch.getKey().sql(), batch.getValue());
    }
  }

  private void writeClock(Event.ClockSaved saved) {
    if (saved.clock().jobs() == 0) {
      append(Statement.CLEAR_CLOCK, List.of(saved.clock().id()));
    } else {
      append(Statement.SAVE_CLOCK, row(saved.clock(), saved.followed()));
    }
  }

  private void writeShared(long id) {
    clocks
        .shared(id)
        .ifPresentOrElse(
            shared ->
                append(
                    Statement.SAVE_SHARED_CLOCK, List.of(id, shared.reason().code(), json(shared))),
            () -> append(Statement.CLEAR_SHARED_CLOCK, List.of(id)));
  }

  private void writeCount(WaitChange change) {
    String reason = change.reason().code();
    append(Statement.BEGIN_WAITS, List.of(change.queue(), change.user(), reason));
    append(
        Statement.COUNT_WAITS,
        List.of(change.jobs(), change.at(), change.at(), change.queue(), change.user(), reason));
  }

  private void append(Statement statement, List<?> row) {
    rows.computeIfAbsent(statement, _ -> new ArrayList<>()).add(row);
  }

  private Collection<List<WaitChange>> byMoment() {
    return Stream.concat(downtime.stream(), clocks.takeChanges().stream())
        .collect(Collectors.groupingBy(WaitChange::at, TreeMap::new, Collectors.toList()))
        .values();
  }

  private static List<@Nullable Object> row(WaitClock clock, @Nullable SharedClock followed) {
    return Arrays.asList(
        clock.id(),
        clock.queue(),
        clock.user(),
        clock.reason().code(),
        clock.jobs(),
        json(clock.totals()),
        clock.countedTo(),
        clock.since(),
        followed == null ? null : followed.id(),
        followed == null ? null : json(followed));
  }

  /** The first commit after a load saves every clock, with the time that no server ran added. */
  private void countDowntime(WaitClock before, WaitClock after) {
    long down =
        after.totals().minus(before.totals()).millis().getOrDefault(WaitReason.SCHEDULER_DOWN, 0L);
    if (down > 0) {
      long stopped = Math.max(before.countedTo(), lastAlive);
      move(before, before.reason(), WaitReason.SCHEDULER_DOWN, stopped);
      move(before, WaitReason.SCHEDULER_DOWN, before.reason(), stopped + down);
    }
  }

  private void move(WaitClock clock, WaitReason from, WaitReason to, long at) {
    count(clock, from, at, -clock.jobs());
    count(clock, to, at, clock.jobs());
  }

  private void count(WaitClock clock, WaitReason reason, long at, int jobs) {
    downtime.add(new WaitChange(clock.queue(), clock.user(), reason, at, jobs));
  }
}
