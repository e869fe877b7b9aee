package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Style;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Words;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The phrases about jobs and attempts that several commands use. */
public final class JobWords {
  private JobWords() {}

  /** "job 7 (train)". */
  public static String title(JobView job) {
    return title(job.id(), job.name());
  }

  /** A task that had failed for good before its node was found at fault is not brought back. */
  public static String retryAfterSickNode(String job) {
    return "a node was at fault in some failures; 'candor retry %s' runs what did not succeed again"
        .formatted(job);
  }

  public static String title(String id, String name) {
    return Words.printable("job " + id + " (" + name + ")");
  }

  /** Passes on why the server thinks that a job it has accepted can never start. */
  public static void warnAbout(Context context, JobView job) {
    job.warnings().forEach(warning -> context.warn(title(job) + ": " + warning));
  }

  /** "job 7 (train) failed: …", "job 7 (train) waits (held): …". */
  public static String standing(JobView job, Output output) {
    JobView.Waiting waiting = job.waiting();
    if (waiting != null) {
      return title(job) + " " + waits(waiting, output);
    }
    String state = output.paint(style(job.state()), job.state().code());
    return title(job)
        + switch (job.state()) {
          case WAITING, RUNNING -> " is " + state;
          case CANCELLED -> " was " + state;
          case SUCCEEDED, FAILED -> " " + state;
        }
        + causeOfEnd(job);
  }

  /** What follows the word for its state: ": message", but " by ada" for "cancelled by ada". */
  public static String causeOfEnd(JobView job) {
    String message = job.message();
    String state = job.state().code();
    return message != null && message.startsWith(state + " ")
        ? Words.printable(message.substring(state.length()))
        : cause(message);
  }

  /** "waits (resources): …". */
  public static String waits(JobView.Waiting waiting, Output output) {
    return output.paint(Style.YELLOW, "waits (" + waiting.reason().code() + ")")
        + cause(waiting.message());
  }

  /** ": message", or nothing. */
  public static String cause(@Nullable String message) {
    return message == null || message.isEmpty() ? "" : ": " + Words.printable(message);
  }

  /** "2 running, 6 succeeded". */
  public static String tasks(TaskCounts tasks) {
    Map<JobState, Integer> counts = new EnumMap<>(JobState.class);
    counts.put(JobState.WAITING, tasks.waiting());
    counts.put(JobState.RUNNING, tasks.running());
    counts.put(JobState.SUCCEEDED, tasks.succeeded());
    counts.put(JobState.FAILED, tasks.failed());
    counts.put(JobState.CANCELLED, tasks.cancelled());
    return counts(counts);
  }

  /** "1 succeeded, 2 timed_out", in the order of the codes; "none" if all are 0. */
  public static <K extends Enum<K> & Coded> String counts(Map<K, ? extends Number> counts) {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("none");
    new TreeMap<K, Number>(counts)
        .forEach(
            (key, count) -> {
              if (count.longValue() > 0) {
                text.add(count + " " + key.code());
              }
            });
    return text.toString();
  }

  /** "3m20s dependency, 2s resources", longest first; null if it has not waited. */
  public static @Nullable String waited(Map<WaitReason, Double> seconds) {
    String text =
        longestFirst(seconds).stream()
            .map(part -> Times.seconds(part.getValue()) + " " + part.getKey().code())
            .collect(Collectors.joining(", "));
    return text.isEmpty() ? null : text;
  }

  /** The whole wait, in seconds. */
  public static double total(Map<WaitReason, Double> seconds) {
    return seconds.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** The reasons that took any time. */
  public static List<Map.Entry<WaitReason, Double>> longestFirst(Map<WaitReason, Double> seconds) {
    return seconds.entrySet().stream()
        .filter(part -> part.getValue() > 0)
        .sorted(Map.Entry.<WaitReason, Double>comparingByValue().reversed())
        .toList();
  }

  /** The cause of an attempt's end, with the price if it was displaced. */
  public static String ending(AttemptView attempt) {
    String message = Objects.requireNonNullElse(attempt.message(), "");
    Double ran = attempt.ranSeconds();
    return ran == null
        ? message
        : "%s; it had run for %s, and lost %s"
            .formatted(message, Times.seconds(ran), attempt.lost());
  }

  public static Style style(JobState state) {
    return switch (state) {
      case WAITING -> Style.YELLOW;
      case RUNNING -> Style.CYAN;
      case SUCCEEDED -> Style.GREEN;
      case FAILED -> Style.RED;
      case CANCELLED -> Style.DIM;
    };
  }

  public static Style style(Termination termination) {
    if (termination == Termination.SUCCEEDED) {
      return Style.GREEN;
    }
    return termination.spendsRetry() ? Style.RED : Style.MAGENTA;
  }
}
