package dev.candor.simulator.forecast;

import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobNaming;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.Inspector;
import dev.candor.scheduler.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Asks for a forecast of each job that has to wait when it arrives, and scores it once it starts.
 */
public final class ForecastTrial implements BiConsumer<List<Event>, Inspector> {
  /**
   * How far the forecasts were from the real starts.
   *
   * @param jobs those that waited, had both forecasts, and started
   */
  public record Score(int jobs, double medianErrorSeconds, double medianErrorByLimitsSeconds) {}

  private record Made(long expected, long byLimits) {}

  private final Map<Long, Made> open = new HashMap<>();
  private final List<Long> errors = new ArrayList<>();
  private final List<Long> errorsByLimits = new ArrayList<>();

  @Override
  public void accept(List<Event> events, Inspector inspector) {
    Set<Long> arrived = new LinkedHashSet<>();
    for (Event event : events) {
      if (event instanceof Event.JobAccepted(Job job)) {
        arrived.add(job.id());

      } else if (event instanceof Event.AttemptStarted(Job job, Attempt attempt)) {
        arrived.remove(job.id());
        Made made = open.remove(job.id());
        if (made != null) {
          errors.add(Math.abs(made.expected() - attempt.startedAt()));
          errorsByLimits.add(Math.abs(made.byLimits() - attempt.startedAt()));
        }
      }
    }
    arrived.forEach(job -> inspector.snapshot(job).ifPresent(snapshot -> forecast(job, snapshot)));
  }

  private void forecast(long job, Snapshot snapshot) {
    WhyView why = new Adviser(snapshot, Budget.unlimited(), JobNaming.LOCAL).forecasts();
    if (why.estimatedStart() != null && why.startByLimits() != null) {
      open.put(
          job, new Made(why.estimatedStart().toEpochMilli(), why.startByLimits().toEpochMilli()));
    }
  }

  public Score score() {
    return new Score(errors.size(), median(errors), median(errorsByLimits));
  }

  private static double median(List<Long> millis) {
    return Durations.seconds(
        millis.stream().sorted().skip(millis.size() / 2).findFirst().orElse(0L));
  }
}
