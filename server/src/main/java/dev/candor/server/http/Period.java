package dev.candor.server.http;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The time that a report is about.
 *
 * @param since null for the cluster's whole life
 * @param until never in the future
 */
public record Period(@Nullable Long since, long until) {
  public static Period of(Query query, long now) {
    Long since = query.time("since");
    Long until = query.time("until");
    if (since != null && since >= Objects.requireNonNullElse(until, now)) {
      throw new ApiFailure(
          400,
          "since: %s is not before %s, so the period is empty"
              .formatted(
                  Instant.ofEpochMilli(query.steps().name(since)),
                  until == null
                      ? "now"
                      : "until, " + Instant.ofEpochMilli(query.steps().name(until))));
    }
    long end = Math.min(now, Objects.requireNonNullElse(until, now));
    return new Period(since == null ? null : Math.min(since, end), end);
  }

  public long start() {
    return Objects.requireNonNullElse(since, 0L);
  }
}
