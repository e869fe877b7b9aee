package dev.candor.web.jobs;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Usage;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.web.draw.Meter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What attempts have used of one resource, beside what they asked for.
 *
 * @param measure how the use is told, such as "on average"
 */
public record Use(Meter meter, String measure) {
  /** Leaves out what was not measured, which is not the same as nothing. */
  static List<Use> of(List<AttemptView> attempts) {
    return Stream.of(
            mean(Resources.CPU, Usage::cpuSeconds, attempts),
            memory(attempts),
            mean(Resources.GPU, Usage::gpuSeconds, attempts))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<Use> mean(
      String resource, Function<Usage, @Nullable Double> busySeconds, List<AttemptView> attempts) {
    double used = 0;
    double asked = 0;
    double ran = 0;
    for (AttemptView attempt : attempts) {
      Double busy = busySeconds.apply(attempt.usage());
      if (busy != null) {
        double seconds =
            Durations.seconds(JobPage.end(attempt.endedAt()) - attempt.startedAt().toEpochMilli())
                - Objects.requireNonNullElse(attempt.usage().pausedSeconds(), 0.0);
        used += busy * Resources.WHOLE;
        asked += seconds * attempt.resources().get(resource);
        ran += seconds;
      }
    }
    return ran <= 0
        ? Optional.empty()
        : Optional.of(
            new Use(
                new Meter(resource, Math.round(used / ran / 10) * 10, Math.round(asked / ran)),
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
