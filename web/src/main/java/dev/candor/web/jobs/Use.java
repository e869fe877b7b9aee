package dev.candor.web.jobs;

import dev.candor.model.api.AttemptView;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.web.draw.Meter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What attempts have used of one resource, beside what they asked for.
 *
 * @param measure how the use is told, such as "on average"
 */
public record Use(Meter meter, String measure) {
  /** Leaves out what was not measured, which is not the same as nothing. */
  static List<Use> of(List<AttemptView> attempts) {
    return Stream.concat(cpu(attempts).stream(), memory(attempts).stream()).toList();
  }

  private static Optional<Use> cpu(List<AttemptView> attempts) {
    double used = 0;
    double asked = 0;
    double ran = 0;
    for (AttemptView attempt : attempts) {
      Double cpu = attempt.usage().cpuSeconds();
      if (cpu != null) {
        double seconds =
            Durations.seconds(JobPage.end(attempt.endedAt()) - attempt.startedAt().toEpochMilli())
                - Objects.requireNonNullElse(attempt.usage().pausedSeconds(), 0.0);
        used += cpu * Resources.WHOLE;
        asked += seconds * attempt.resources().get(Resources.CPU);
        ran += seconds;
      }
    }
    return ran <= 0
        ? Optional.empty()
        : Optional.of(
            new Use(
                new Meter(Resources.CPU, Math.round(used / ran / 10) * 10, Math.round(asked / ran)),
                "on average"));
  }

  private static Optional<Use> memory(List<AttemptView> attempts) {
    return attempts.stream()
        .flatMap(
            attempt ->
                Stream.ofNullable(attempt.usage().peakMemoryBytes())
                    .map(
                        peak ->
                            new Meter(
                                Resources.MEMORY, peak, attempt.resources().get(Resources.MEMORY))))
        .max(Comparator.comparingLong(Meter::used))
        .map(meter -> new Use(meter, "at the peak"));
  }
}
