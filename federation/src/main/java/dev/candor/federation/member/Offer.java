package dev.candor.federation.member;

import dev.candor.model.api.LoadView;
import dev.candor.model.text.Coded;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster tells a router about a job file that it has not been sent yet.
 *
 * @param cause why it could not start there, or why there is no forecast
 * @param startInSeconds until every job that depends on none has started; null without a forecast.
 *     It is not a moment, so that the clusters' clocks need not agree
 */
public record Offer(
    Fit fit, @Nullable String cause, @Nullable Double startInSeconds, LoadView load) {
  /** Where a router posts the file, with {@code ?forecast=true} if the start matters. */
  public static final String PATH = "/v1/offer";

  /** The best comes first. */
  public enum Fit implements Coded {
    RUNS,
    /** The nodes that could run it are down or draining. */
    NODES_UNAVAILABLE,
    NEVER
  }
}
