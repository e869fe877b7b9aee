package dev.candor.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which preemptions, usage or waste to report. Start from {@link #ALL}; each method gives a
 * narrower filter, or the same for null.
 */
public final class ReportFilter {
  public static final ReportFilter ALL = new ReportFilter(new Route(""));

  private final Route query;

  private ReportFilter(Route query) {
    this.query = query;
  }

  /** At this moment or later. */
  public ReportFilter since(@Nullable Instant since) {
    return new ReportFilter(query.with("since", since));
  }

  /** Before this moment. */
  public ReportFilter until(@Nullable Instant until) {
    return new ReportFilter(query.with("until", until));
  }

  /** Of this queue or one beneath it. Either side of a preemption may match. */
  public ReportFilter queue(@Nullable String queue) {
    return new ReportFilter(query.with("queue", queue));
  }

  /** Of this user. Either side of a preemption may match. */
  public ReportFilter user(@Nullable String user) {
    return new ReportFilter(query.with("user", user));
  }

  Route at(String path) {
    return new Route(path + query.text());
  }
}
