package dev.candor.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which preemptions to list or total. Start from {@link #ALL}; each method gives a narrower filter,
 * or the same for null.
 */
public final class ReceiptFilter {
  public static final ReceiptFilter ALL = new ReceiptFilter(new Route(""));

  private final Route query;

  private ReceiptFilter(Route query) {
    this.query = query;
  }

  /** At this moment or later. */
  public ReceiptFilter since(@Nullable Instant since) {
    return new ReceiptFilter(query.with("since", since));
  }

  /** Before this moment. */
  public ReceiptFilter until(@Nullable Instant until) {
    return new ReceiptFilter(query.with("until", until));
  }

  /** Where this queue, or one beneath it, lost or gained. */
  public ReceiptFilter queue(@Nullable String queue) {
    return new ReceiptFilter(query.with("queue", queue));
  }

  /** Where this user lost or gained. */
  public ReceiptFilter user(@Nullable String user) {
    return new ReceiptFilter(query.with("user", user));
  }

  Route at(String path) {
    return new Route(path + query.text());
  }
}
