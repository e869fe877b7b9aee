package dev.candor.web.report;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobStatus;
import dev.candor.web.draw.Breakdown;
import dev.candor.web.draw.Timeline;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Tone;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One job's line in a schedule. */
public final class Lane {
  private final String label;
  private final Map<AttemptId, Long> running = new HashMap<>();
  private final Map<Termination, Stretches> runs = new EnumMap<>(Termination.class);
  private final Stretches waits = new Stretches();
  private @Nullable Long waitingSince;
  private @Nullable JobStatus status;

  Lane(String label) {
    this.label = label;
  }

  void start(Attempt attempt) {
    running.put(attempt.id(), attempt.startedAt());
  }

  void end(Attempt attempt, Termination termination, long at) {
    running.remove(attempt.id());
    runs.computeIfAbsent(termination, _ -> new Stretches()).add(attempt.startedAt(), at);
  }

  /** Gives the change in the number of waiting jobs. */
  int setWaiting(boolean waiting, long at) {
    if (waitingSince == null) {
      waitingSince = waiting ? at : null;
      return waiting ? 1 : 0;
    }
    if (waiting) {
      return 0;
    }
    if (at > waitingSince) {
      waits.add(waitingSince, at);
    }
    waitingSince = null;
    return -1;
  }

  void finish(JobStatus last) {
    status = last;
  }

  /** At its end, or else at that of the run. */
  public JobStatus status() {
    return requireNonNull(status);
  }

  public String label() {
    return label;
  }

  /** When it had a task left to start, whether or not others ran. */
  public List<Timeline.Bar> waits(Timeline timeline) {
    return waits.bars(timeline, Tone.WAIT, "waiting");
  }

  /** Successes lie lowest, so that they hide nothing that went wrong beside them. */
  public List<Timeline.Bar> runs(Timeline timeline) {
    List<Timeline.Bar> bars = new ArrayList<>();
    running.values().stream()
        .min(Long::compare)
        .ifPresent(
            start -> bars.add(timeline.bar(start, timeline.to(), Tone.BUSY, "still running")));
    runs.forEach(
        (end, alike) -> bars.addAll(alike.bars(timeline, Badge.of(end).tone(), end.code())));
    return bars;
  }

  public Breakdown attempts() {
    return Breakdown.ofCounts(status().terminations(), Badge::of);
  }

  public Breakdown waited() {
    return Breakdown.ofWaits(status().waited().seconds());
  }
}
