package dev.candor.web.jobs;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.web.visit.Api;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Link;
import dev.candor.web.words.Text;
import dev.candor.web.words.Tone;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job's tasks, each by its latest attempt.
 *
 * @param cells empty if there are too many to draw
 * @param failures the commonest first
 * @param isCut whether the job has had more attempts than were read
 */
public record TaskMap(List<Cell> cells, List<Failure> failures, boolean isCut) {
  public static final int MOST_CELLS = 1_000;
  public static final int MOST_ATTEMPTS = Api.MOST;
  public static final int MOST_FAILURES = 8;
  private static final int MOST_NAMED = 12;
  private static final Pattern TERMINAL_CODE = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");

  /** One task. */
  public record Cell(int task, @Nullable AttemptView latest) {
    public Tone tone() {
      return latest == null ? Tone.WAIT : Badge.of(latest.termination()).tone();
    }

    public String words() {
      return "task "
          + task
          + ": "
          + (latest == null ? "has not run" : Badge.of(latest.termination()).code());
    }
  }

  /** Attempts that ended with the same cause, code and signal, in order of start. */
  public record Failure(List<AttemptView> attempts) {
    public List<AttemptView> named() {
      return attempts.subList(0, Math.min(MOST_NAMED, attempts.size()));
    }

    /** Their message, or else the first one's, marked as that. */
    public String words() {
      AttemptView first = attempts.getFirst();
      String message = first.message();
      if (message == null) {
        return Badge.of(first.termination()).words();
      }
      return (attempts.stream().allMatch(other -> message.equals(other.message()))
              ? ""
              : "task " + first.task() + ", for one: ")
          + Text.clip(message, 500);
    }

    public int unnamed() {
      return attempts.size() - named().size();
    }
  }

  static TaskMap of(Visit visit, JobView job) {
    boolean drawn = job.tasks().total() <= MOST_CELLS;
    if (!drawn
        && job.terminations().keySet().stream()
            .noneMatch(end -> Badge.of(end).tone() == Tone.BAD)) {
      return new TaskMap(List.of(), List.of(), false);
    }
    Page<AttemptView> attempts =
        visit
            .api()
            .list(
                "/v1/jobs/{id}/attempts",
                job.id(),
                Link.to("").with("limit", MOST_ATTEMPTS),
                AttemptView.class);
    Map<Integer, AttemptView> latest = new LinkedHashMap<>();
    attempts.items().forEach(attempt -> latest.put(attempt.task(), attempt));
    boolean isCut = attempts.next() != null;
    return new TaskMap(
        drawn && !isCut
            ? job.taskNumbers()
                .numbers()
                .mapToObj(task -> new Cell(task, latest.get(task)))
                .toList()
            : List.of(),
        latest.values().stream()
            .filter(attempt -> Badge.of(attempt.termination()).tone() == Tone.BAD)
            .collect(
                Collectors.groupingBy(
                    attempt ->
                        Arrays.<@Nullable Object>asList(
                            attempt.termination(), attempt.exitCode(), attempt.signal()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values()
            .stream()
            .map(Failure::new)
            .sorted(Comparator.comparingInt(failure -> -failure.attempts().size()))
            .toList(),
        isCut);
  }

  /** The attempt that the page opens on, if any task has failed. */
  public Optional<AttemptView> leading() {
    return failures.stream().findFirst().map(failure -> failure.attempts().getFirst());
  }

  public static String lastWords(AttemptView attempt) {
    return TERMINAL_CODE.matcher(Objects.toString(attempt.stderrTail(), "")).replaceAll("");
  }
}
