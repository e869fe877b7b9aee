package dev.candor.client;

import dev.candor.model.job.JobState;
import java.time.Instant;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which jobs to list. Start from {@link #ALL}; each method gives a narrower filter. */
public final class JobFilter {
  public static final JobFilter ALL = new JobFilter(new Route("/v1/jobs"));

  final Route route;

  private JobFilter(Route route) {
    this.route = route;
  }

  /** Jobs in any of these states. An empty list narrows nothing. */
  public JobFilter states(Collection<JobState> states) {
    String codes = states.stream().map(JobState::code).collect(Collectors.joining(","));
    return new JobFilter(route.with("state", codes.isEmpty() ? null : codes));
  }

  /** Null narrows nothing. */
  public JobFilter user(@Nullable String user) {
    return new JobFilter(route.with("user", user));
  }

  /** Jobs in this queue or beneath it. Null narrows nothing. */
  public JobFilter queue(@Nullable String queue) {
    return new JobFilter(route.with("queue", queue));
  }

  /** Jobs with this in their name, in any letter case. Null narrows nothing. */
  public JobFilter name(@Nullable String part) {
    return new JobFilter(route.with("name", part));
  }

  /**
   * Jobs that have had an attempt on this node, within the period if one is set. Null narrows
   * nothing.
   */
  public JobFilter node(@Nullable String node) {
    return new JobFilter(route.with("node", node));
  }

  /** This job and older ones. For one of a job's task_ids, the first is that job. */
  public JobFilter upTo(String id) {
    return new JobFilter(route.with("up_to", id));
  }

  /** Jobs that waited or ran at some time in this period. Null leaves that end open. */
  public JobFilter period(@Nullable Instant since, @Nullable Instant until) {
    return new JobFilter(route.with("since", since).with("until", until));
  }
}
