package dev.candor.simulator.replay;

import dev.candor.model.history.History;
import dev.candor.model.history.PastJob;
import dev.candor.model.history.PastShare;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The period of a history, and the clock of its scenario.
 *
 * @param origin the scenario's time 0: early enough for all that was under way at {@code since}
 */
record Period(Instant origin, Instant since, Instant until) {
  static Period of(History history) {
    Instant origin =
        Stream.concat(
                history.jobs().stream().map(PastJob::submittedAt),
                history.pastUse().stream().map(PastShare::at))
            .reduce(history.since(), (one, other) -> one.isBefore(other) ? one : other);
    return new Period(origin, history.since(), history.until());
  }

  long time(Instant moment) {
    return moment.toEpochMilli() - origin.toEpochMilli();
  }

  long from() {
    return time(since);
  }

  long end() {
    return time(until);
  }

  /** When a change takes effect: one from before the period does so at its start. */
  long timeOfChange(Instant moment) {
    return Math.max(from(), time(moment));
  }

  boolean precedes(@Nullable Instant moment) {
    return moment != null && time(moment) < from();
  }

  static long millis(double seconds) {
    return Math.round(seconds * 1_000);
  }
}
