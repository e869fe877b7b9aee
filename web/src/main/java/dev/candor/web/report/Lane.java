package dev.candor.web.report;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.text.Durations;
import dev.candor.web.draw.Breakdown;
import dev.candor.web.draw.Timeline;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Text;
import dev.candor.web.words.Tone;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One job's line in a schedule. */
public final class Lane {
  private final String name;
  private final String owner;
  private final long arrivedAt;
  private final Map<AttemptId, Long> running = new HashMap<>();

  /** By termination, the start and the end of each stretch in which attempts ran that ended so. */
  private final Map<Termination, NavigableMap<Long, Long>> stretches =
      new EnumMap<>(Termination.class);

  private final Map<Termination, Long> ends = new EnumMap<>(Termination.class);
  private long startedAt = Long.MAX_VALUE;
  private @Nullable JobStatus result;

  Lane(Job job) {
    name = job.spec().name();
    owner = "of " + job.user() + " in " + job.queue();
    arrivedAt = job.submittedAt();
  }

  void start(Attempt attempt) {
    running.put(attempt.id(), attempt.startedAt());
    startedAt = Math.min(startedAt, attempt.startedAt());
  }

  /** Attempts end in order of time, so this one can only overlap the last stretches. */
  void end(Attempt attempt, Termination termination, long at) {
    running.remove(attempt.id());
    ends.merge(termination, 1L, Long::sum);
    NavigableMap<Long, Long> alike = stretches.computeIfAbsent(termination, _ -> new TreeMap<>());
    long start = attempt.startedAt();
    while (!alike.isEmpty() && alike.lastEntry().getValue() >= start) {
      start = Math.min(start, alike.pollLastEntry().getKey());
    }
    alike.put(start, at);
  }

  void finish(JobStatus status) {
    result = status;
  }

  long arrivedAt() {
    return arrivedAt;
  }

  /** All of its waiting if it has ended; otherwise that before its first start. */
  long waitedMillis(long now) {
    return result != null ? result.waited().total() : Math.min(startedAt, now) - arrivedAt;
  }

  public String name() {
    return name;
  }

  public String owner() {
    return owner;
  }

  /** From its arrival to its end. Runs are drawn over it, so what shows of it is waiting. */
  public Timeline.Bar life(Timeline timeline) {
    long end = result == null ? timeline.to() : requireNonNull(result.endedAt());
    return timeline.bar(
        arrivedAt,
        end,
        Tone.WAIT,
        "arrived at " + Durations.format(Math.max(0, arrivedAt - timeline.from())));
  }

  /** Stretches that lie too close to be told apart are joined. */
  public List<Timeline.Bar> runs(Timeline timeline) {
    long finest = (timeline.to() - timeline.from()) / 200;
    List<Timeline.Bar> bars = new ArrayList<>();
    running.values().stream()
        .min(Long::compare)
        .ifPresent(
            start -> bars.add(timeline.bar(start, timeline.to(), Tone.BUSY, "still running")));
    stretches.forEach(
        (termination, alike) -> {
          NavigableMap<Long, Long> joined = new TreeMap<>();
          alike.forEach(
              (start, end) ->
                  joined.put(
                      joined.isEmpty() || start - joined.lastEntry().getValue() > finest
                          ? start
                          : joined.lastKey(),
                      end));
          joined.forEach(
              (start, end) ->
                  bars.add(
                      timeline.bar(
                          start,
                          end,
                          Badge.of(termination).tone(),
                          termination.code() + ", " + Durations.format(end - start))));
        });
    return bars;
  }

  public Breakdown attempts() {
    return Breakdown.ofCounts(ends, Badge::of);
  }

  /** "2h, most for reserved". */
  public String waits() {
    if (result == null) {
      return "unfinished";
    }
    Breakdown waits = Breakdown.ofWaits(result.waited().seconds());
    return waits.parts().isEmpty()
        ? ""
        : Text.seconds(waits.total())
            + (waits.parts().size() == 1 ? " " : ", most for ")
            + waits.parts().getFirst().badge().code();
  }
}
