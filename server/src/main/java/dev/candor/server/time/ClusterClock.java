package dev.candor.server.time;

import static dev.candor.model.time.ClockSteps.TOLERANCE_MILLIS;
import static dev.candor.model.time.ClockSteps.beyond;

import dev.candor.model.text.Durations;
import dev.candor.model.time.ClockSteps;
import dev.candor.store.Loaded;
import dev.candor.store.StoredClock;
import dev.candor.store.Write;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The time of every decision and every stored row. It begins as the wall clock's and then runs
 * steadily, from one server to the next, so the difference of two moments is a true duration.
 */
public final class ClusterClock implements InstantSource {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterClock.class);
  private static final long DOUBT_MILLIS = Duration.ofDays(1).toMillis();

  private static final long LONGEST_LIKELY_OUTAGE_MILLIS = Duration.ofDays(30).toMillis();

  private final Clocks clocks;

  /** The cluster's time when the steady clock read 0. */
  private long origin;

  private ClockSteps steps = ClockSteps.NONE;

  /** The same for a shared database's clock. */
  private @Nullable Long databaseOrigin;

  private boolean unsaved;

  /** Those of the last day. */
  private final List<StoredClock.Outage> doubted = new ArrayList<>();

  public ClusterClock(Clocks clocks) {
    this.clocks = clocks;
    origin = clocks.wall().getAsLong() - steadyMillis();
  }

  /** For spans within this process. Unlike the cluster's time, no load moves it. */
  public long steadyMillis() {
    return clocks.steady().getAsLong();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  /** Each reading also notices whether the wall clock has been set. */
  @Override
  public synchronized long millis() {
    long before = origin + steadyMillis();
    long wall = clocks.wall().getAsLong();
    long now = origin + steadyMillis();
    long step = beyond(wall - steps.offset(), before, now);
    if (step != 0) {
      LOG.warn(
          "this server's clock has stepped {}; durations and timers are not affected",
          ClockSteps.words(step));
      steps = steps.then(correction(step, now));
      unsaved = true;
    }
    return now;
  }

  /** A step back soon after a long outage shows that the clock was ahead, and the outage short. */
  private ClockSteps.Step correction(long step, long now) {
    doubted.removeIf(outage -> now - outage.end() > DOUBT_MILLIS);
    long offset = steps.offset() + step;
    for (StoredClock.Outage outage : doubted.reversed()) {
      if (step < 0
          && -step <= outage.millis() + TOLERANCE_MILLIS
          && steps.steps().stream().allMatch(earlier -> earlier.at() < outage.end())) {
        doubted.remove(outage);
        return new ClockSteps.Step(outage.end(), offset, Math.min(-step, outage.millis()));
      }
    }
    return new ClockSteps.Step(now, offset, 0);
  }

  public synchronized ClockSteps steps() {
    var _ = millis();
    return steps;
  }

  /** By how much the wall clock was ahead at the last reading. */
  public synchronized long offset() {
    return steps.offset();
  }

  /** A shared database has said what its clock reads, when asked at this steady time. */
  public synchronized void heardDatabase(long reading, long asked) {
    long answered = steadyMillis();
    // A slow answer can show a step, but not its size.
    if (answered - asked > TOLERANCE_MILLIS / 2) {
      return;
    }
    long step = databaseOrigin == null ? 0 : beyond(reading - databaseOrigin, asked, answered);
    if (step != 0) {
      LOG.warn(
          "the database's clock has stepped {}; durations and timers are not affected",
          ClockSteps.words(step));
    }
    unsaved |= step != 0 || databaseOrigin == null;
    databaseOrigin = reading - answered;
  }

  /** Takes the time up from a store, and returns it. */
  public synchronized long resume(Loaded loaded) {
    long latest = loaded.state().latestMoment();
    StoredClock stored = loaded.clock();
    steps = stored == null ? ClockSteps.NONE : stored.steps();
    long steady = steadyMillis();
    long byWall = clocks.wall().getAsLong() - steps.offset();
    Optional<Long> measured = byUptime(stored).filter(time -> time >= latest - TOLERANCE_MILLIS);
    // Any of the other clocks may have been set, so the shortest outage that one shows is taken.
    long likely =
        measured
            .or(
                () ->
                    Stream.concat(Stream.of(byWall), byDatabase(stored).stream())
                        .filter(time -> time >= latest - TOLERANCE_MILLIS)
                        .min(Long::compare))
            .orElse(latest);
    long now = Math.max(latest, beyond(byWall, likely, likely) == 0 ? byWall : likely);
    origin = now - steady;
    doubted.clear();
    doubted.addAll(stored == null ? List.of() : stored.doubted());
    doubted.removeIf(outage -> now - outage.end() > DOUBT_MILLIS);
    if (measured.isEmpty() && now - latest > TOLERANCE_MILLIS) {
      doubted.add(new StoredClock.Outage(now, now - latest));
      if (now - latest > LONGEST_LIKELY_OUTAGE_MILLIS) {
        LOG.warn(
            "by this server's clock, no server has run for {}; if the clock is wrong, correct it within a day",
            Durations.format(now - latest));
      }
    }
    if (stored == null && beyond(byWall, now, now) != 0) {
      LOG.warn(
          "the store's time is {} of this server's clock, and goes on from the clock's",
          ClockSteps.words(now - byWall));
      steps = steps.then(new ClockSteps.Step(now, byWall - now, now - byWall));
    }
    unsaved = true;
    return millis();
  }

  private Optional<Long> byUptime(@Nullable StoredClock stored) {
    return stored == null
        ? Optional.empty()
        : clocks
            .uptime()
            .get()
            .filter(uptime -> uptime.boot().equals(stored.boot()))
            .map(uptime -> stored.bootedAt() + uptime.millis());
  }

  private Optional<Long> byDatabase(@Nullable StoredClock stored) {
    return stored == null || stored.databaseOffset() == null || databaseOrigin == null
        ? Optional.empty()
        : Optional.of(databaseOrigin + steadyMillis() - stored.databaseOffset());
  }

  /** What the next commit must store, if anything. */
  public synchronized Optional<Write> takeUnsaved() {
    if (!unsaved) {
      return Optional.empty();
    }
    unsaved = false;
    Optional<Clocks.Uptime> uptime = clocks.uptime().get();
    long now = origin + steadyMillis();
    return Optional.of(
        new Write.ClockSet(
            new StoredClock(
                steps,
                uptime.map(Clocks.Uptime::boot).orElse(null),
                uptime.map(known -> now - known.millis()).orElse(0L),
                databaseOrigin == null ? null : databaseOrigin - origin,
                List.copyOf(doubted))));
  }

  /** The latest moment that every reckoning puts at least this long ago. */
  public synchronized long surelyAgo(Duration age) {
    long now = millis();
    long byWall = steps.moment(steps.name(now) - age.toMillis());
    long doubtedMillis =
        doubted.stream()
            .filter(outage -> now - outage.end() <= DOUBT_MILLIS)
            .mapToLong(StoredClock.Outage::millis)
            .sum();
    return Math.min(byWall, now - age.toMillis() - doubtedMillis);
  }
}
