package dev.candor.web.jobs;

import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.job.JobState;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Coded;
import dev.candor.server.http.ApiFailure;
import dev.candor.web.draw.Breakdown;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Link;
import dev.candor.web.words.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A page of jobs, newest first.
 *
 * @param filtered whether the visitor has narrowed it
 * @param refusal what the API has against the filter
 */
public record JobList(
    List<JobView> jobs, @Nullable String next, boolean filtered, @Nullable String refusal) {
  /** Where the jobs that wait are: one that has a task left to start may run others. */
  public static final String LIVE = JobState.WAITING.code() + "," + JobState.RUNNING.code();

  public static final List<String> STATES =
      Stream.concat(Stream.of(LIVE), Coded.codes(JobState.class).stream()).toList();

  public static final List<String> REASONS =
      Stream.of(WaitReason.values())
          .filter(reason -> reason != WaitReason.SCHEDULER_DOWN)
          .map(WaitReason::code)
          .toList();

  private static final int SIZE = 50;
  private static final List<Integer> MISTYPED = List.of(400, 404, 410);

  /** A search reads the jobs in stretches, and begins no further one after this. */
  private static final Duration SEARCH_TIME = Duration.ofMillis(400);

  /** An id after a hash sign, typed into the search, leads straight to its job. */
  public static void show(Visit visit) {
    String name = Objects.toString(visit.parameter("name"), "");
    try {
      if (name.matches("#[\\w-]+")) {
        visit.goTo(Link.job(visit.api().job(name.substring(1)).id()));
      } else {
        visit.show("jobs/list", of(visit));
      }
    } catch (ApiFailure failure) {
      if (!MISTYPED.contains(failure.problem().status())) {
        throw failure;
      }
      visit.show("jobs/list", new JobList(List.of(), null, true, failure.problem().detail()));
    }
  }

  private static JobList of(Visit visit) {
    Link query = visit.passing("name", "state", "reason", "user", "queue", "cluster");
    long began = System.nanoTime();
    List<JobView> jobs = new ArrayList<>();
    String cursor = visit.parameter("cursor");
    do {
      Page<JobView> part =
          visit
              .api()
              .list(
                  "/v1/jobs",
                  query.with("cursor", cursor).with("limit", SIZE - jobs.size()),
                  JobView.class);
      jobs.addAll(part.items());
      cursor = part.next();
    } while (cursor != null
        && jobs.size() < SIZE
        && System.nanoTime() - began < SEARCH_TIME.toNanos());
    return new JobList(
        jobs, cursor, !query.parameters().isEmpty() || visit.parameter("cursor") != null, null);
  }

  public static boolean isId(@Nullable String text) {
    return text != null && text.matches("\\d{1,18}");
  }

  /** Whether the search ran out of time before the page was full. */
  public boolean brokeOff() {
    return next != null && jobs.size() < SIZE;
  }

  public static Breakdown tasks(JobView job) {
    TaskCounts tasks = job.tasks();
    Map<JobState, Integer> counts = new LinkedHashMap<>();
    counts.put(JobState.SUCCEEDED, tasks.succeeded());
    counts.put(JobState.FAILED, tasks.failed());
    counts.put(JobState.CANCELLED, tasks.cancelled());
    counts.put(JobState.RUNNING, tasks.running());
    counts.put(JobState.WAITING, tasks.waiting());
    return Breakdown.of(counts, Badge::of, count -> Text.number((long) count));
  }

  /** What each task asks for. */
  public static String request(JobView job) {
    return job.groups().size() == 1
        ? Text.amounts(job.groups().getFirst().resources())
        : Text.count(job.groups().size(), "group");
  }
}
