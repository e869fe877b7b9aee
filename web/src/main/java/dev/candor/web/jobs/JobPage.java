package dev.candor.web.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.attempt.Termination;
import dev.candor.model.history.TasksView;
import dev.candor.model.history.UseView;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Words;
import dev.candor.server.http.ApiFailure;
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
 * @param shown the attempt whose use is shown, and its output if the visitor may read that
 */
public record JobPage(
    JobView job,
    TasksView tasks,
    Timeline timeline,
    List<Row> rows,
    @Nullable String next,
    List<Use> uses,
    @Nullable ShownAttempt shown,
    @Nullable String whyNotShown) {
  public static final int GROUPS = 8;
  public static final int MEMBER_NODES = 64;

  private static final int ATTEMPTS = 50;

  /** An attempt, with the wait before it if that is known. */
  public record Row(AttemptView attempt, Timeline.@Nullable Bar waited, Timeline.Bar ran) {}

  public static JobPage of(Visit visit, String id) {
    JobView job = visit.api().job(id);
    Page<AttemptView> attempts =
        visit
            .api()
            .list(
                "/v1/jobs/{id}/attempts",
                id,
                visit.passing("cursor").with("limit", ATTEMPTS),
                AttemptView.class);
    long end =
        attempts.items().stream().mapToLong(attempt -> end(attempt.endedAt())).max().orElse(0);
    Timeline timeline =
        new Timeline(
            job.submittedAt().toEpochMilli(),
            attempts.next() == null ? Math.max(end, end(job.endedAt())) : end);
    TasksView tasks = visit.api().get("/v1/jobs/{id}/tasks", id, Link.to(""), TasksView.class);
    ShownAttempt shown = null;
    String whyNotShown = null;
    try {
      if (!attempts.items().isEmpty()) {
        shown = shown(visit, id, usualTask(tasks, attempts.items().getFirst()));
      }
    } catch (ApiFailure failure) {
      if (failure.problem().status() != 400 && failure.problem().status() != 404) {
        throw failure;
      }
      whyNotShown = failure.problem().detail();
    }
    return new JobPage(
        job,
        tasks,
        timeline,
        rows(job, attempts.items(), timeline),
        attempts.next(),
        Use.of(attempts.items()),
        shown,
        whyNotShown);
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
  private static ShownAttempt shown(Visit visit, String id, int usualTask) {
    Link which =
        visit
            .passing("attempt")
            .with(
                "task",
                Objects.requireNonNullElse(visit.parameter("task"), Integer.toString(usualTask)));
    return ShownAttempt.of(visit.api().get("/v1/jobs/{id}/use", id, which, UseView.class));
  }

  /** The commonest failure, or else one that runs, or else the first. */
  private static int usualTask(TasksView tasks, AttemptView first) {
    if (!tasks.failures().isEmpty()) {
      return tasks.failures().getFirst().example().task();
    }
    TaskList running = tasks.in(JobState.RUNNING);
    return running.isEmpty() ? first.task() : running.get(0);
  }

  public TaskMap map() {
    return TaskMap.of(job.taskNumbers(), tasks);
  }

  public String output(String stream) {
    ShownAttempt attempt = requireNonNull(shown);
    return Link.to(Link.job(job.id()) + "/output")
        .with("task", attempt.task())
        .with("attempt", attempt.attempt())
        .with("stream", stream)
        .toString();
  }

  /** Whether some of its tasks can be cancelled while the others go on. */
  public boolean cancelsByTask() {
    return !job.state().hasEnded()
        && !isStopping()
        && !job.gang()
        && job.tasks().total() > 1
        && hasCommands();
  }

  /** A shell or a pod cannot run again by itself. */
  public boolean canRunAgain() {
    return hasCommands() && !Boolean.TRUE.equals(job.options().get("interactive"));
  }

  /** A job of pods has none. The commands of another's job are hidden. */
  private boolean hasCommands() {
    return job.groups().stream()
        .allMatch(group -> group.image() != null || !List.of().equals(group.command()));
  }

  /** It changes when the explanation is out of date. */
  public String situation() {
    JobView.Waiting waiting = job.waiting();
    return job.state().code() + (waiting == null ? "" : "-" + waiting.reason().code());
  }

  public boolean isHeld() {
    return job.waiting() != null && job.waiting().reason() == WaitReason.HELD;
  }

  /** All that is left of it are cancelled tasks that use their grace. */
  public boolean isStopping() {
    return tasks.in(JobState.WAITING).isEmpty()
        && tasks.in(JobState.RUNNING).equals(tasks.stopping().get(Termination.CANCELLED));
  }

  /** This page, open on that attempt of the task, or with null on its latest. */
  public String linkTo(Visit visit, int task, @Nullable Integer attempt) {
    return visit.here().with("task", task).with("attempt", attempt)
        + (visit.owns(job) ? "#output" : "#over-time");
  }

  public static String command(List<String> words) {
    return Text.clip(words.stream().map(Words::shellWord).collect(Collectors.joining(" ")), 2_000);
  }
}
