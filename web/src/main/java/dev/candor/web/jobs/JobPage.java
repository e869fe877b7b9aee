package dev.candor.web.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Words;
import dev.candor.web.draw.Timeline;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Link;
import dev.candor.web.words.Text;
import dev.candor.web.words.Tone;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job, but for what {@link WhyPanel} adds.
 *
 * @param next the cursor of more attempts
 * @param followed the attempt whose output is shown, if there is one that the visitor may read
 */
public record JobPage(
    JobView job,
    TaskMap tasks,
    Timeline timeline,
    List<Row> rows,
    @Nullable String next,
    List<Use> uses,
    @Nullable Followed followed) {
  public static final int GROUPS = 8;

  private static final int ATTEMPTS = 50;

  /** An attempt, with the wait before it if that is known. */
  public record Row(AttemptView attempt, Timeline.@Nullable Bar waited, Timeline.Bar ran) {}

  /**
   * An attempt whose output is shown.
   *
   * @param number null for the latest, of a task that has had too many to list
   */
  public record Followed(int task, @Nullable Integer number, boolean ended) {}

  public static JobPage of(Visit visit, String id) {
    JobView job = visit.api().job(id);
    Page<AttemptView> attempts =
        attempts(visit, id, visit.passing("cursor").with("limit", ATTEMPTS));
    long end =
        attempts.items().stream().mapToLong(attempt -> end(attempt.endedAt())).max().orElse(0);
    Timeline timeline =
        new Timeline(
            job.submittedAt().toEpochMilli(),
            attempts.next() == null ? Math.max(end, end(job.endedAt())) : end);
    TaskMap tasks = TaskMap.of(visit, job);
    return new JobPage(
        job,
        tasks,
        timeline,
        rows(job, attempts.items(), timeline),
        attempts.next(),
        Use.of(attempts.items()),
        visit.owns(job) && !attempts.items().isEmpty()
            ? follow(visit, id, tasks.leading().orElse(attempts.items().getFirst()).task())
            : null);
  }

  private static Page<AttemptView> attempts(Visit visit, String id, Link query) {
    return visit.api().list("/v1/jobs/{id}/attempts", id, query, AttemptView.class);
  }

  static long end(@Nullable Instant endedAt) {
    return endedAt == null ? System.currentTimeMillis() : endedAt.toEpochMilli();
  }

  private static List<Row> rows(JobView job, List<AttemptView> attempts, Timeline timeline) {
    Map<Integer, Instant> lastEnds = new HashMap<>();
    List<Row> rows = new ArrayList<>();
    for (AttemptView attempt : attempts) {
      Instant ready = attempt.attempt() == 1 ? job.submittedAt() : lastEnds.get(attempt.task());
      Instant start = attempt.startedAt();
      Badge end = Badge.of(attempt.termination());
      rows.add(
          new Row(
              attempt,
              ready == null
                  ? null
                  : timeline.bar(
                      ready.toEpochMilli(),
                      start.toEpochMilli(),
                      Tone.WAIT,
                      "waited " + Text.span(ready, start)),
              timeline.bar(
                  start.toEpochMilli(),
                  end(attempt.endedAt()),
                  end.tone(),
                  end.code() + ", " + Text.span(start, attempt.endedAt()))));
      lastEnds.compute(attempt.task(), (_, _) -> attempt.endedAt());
    }
    return rows;
  }

  /** The attempt that the address names, or else its task's latest. */
  private static @Nullable Followed follow(Visit visit, String id, int usualTask) {
    String task = Objects.requireNonNullElse(visit.parameter("task"), Integer.toString(usualTask));
    String wanted = visit.parameter("attempt");
    Page<AttemptView> attempts = attempts(visit, id, Link.to("").with("task", task));
    if (attempts.next() != null) {
      return new Followed(
          attempts.items().getFirst().task(),
          wanted != null && wanted.matches("\\d{1,9}") ? Integer.valueOf(wanted) : null,
          false);
    }
    return attempts.items().reversed().stream()
        .filter(attempt -> wanted == null || wanted.equals(Integer.toString(attempt.attempt())))
        .findFirst()
        .map(attempt -> new Followed(attempt.task(), attempt.attempt(), attempt.endedAt() != null))
        .orElse(null);
  }

  public String output(String stream) {
    Followed attempt = requireNonNull(followed);
    return Link.to(Link.job(job.id()) + "/output")
        .with("task", attempt.task())
        .with("attempt", attempt.number())
        .with("stream", stream)
        .toString();
  }

  /** It changes when the explanation is out of date. */
  public String situation() {
    JobView.Waiting waiting = job.waiting();
    return job.state().code() + (waiting == null ? "" : "-" + waiting.reason().code());
  }

  public boolean isHeld() {
    return job.waiting() != null && job.waiting().reason() == WaitReason.HELD;
  }

  /** Its end is decided, and tasks are still using their grace. */
  public boolean isStopping() {
    return job.state() == JobState.RUNNING && job.message() != null;
  }

  /** This page, showing that attempt's output. */
  public static String outputOf(Visit visit, AttemptView attempt) {
    return visit.here().with("task", attempt.task()).with("attempt", attempt.attempt()) + "#output";
  }

  public static String command(List<String> words) {
    return Text.clip(words.stream().map(Words::shellWord).collect(Collectors.joining(" ")), 2_000);
  }
}
