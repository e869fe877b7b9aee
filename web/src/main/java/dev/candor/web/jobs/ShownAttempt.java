package dev.candor.web.jobs;

import dev.candor.model.history.UseView;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.web.draw.Chart;
import dev.candor.web.words.Text;
import dev.candor.web.words.Tone;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The attempt that a job's page is open on, with charts of its use beneath the line of its request.
 *
 * @param charts one for each resource that was measured
 * @param seconds how far into the run they reach
 */
public record ShownAttempt(
    int task, int attempt, boolean running, List<Chart> charts, double seconds) {
  private static final int WIDTH = 1_000;

  static ShownAttempt of(UseView use) {
    double seconds = use.intervals().isEmpty() ? 0 : use.intervals().getLast().toSeconds();
    return new ShownAttempt(
        use.task(),
        use.attempt(),
        use.running(),
        Stream.of(
                chart(use, Resources.CPU, seconds, part -> asAmount(part.cpu())),
                chart(use, Resources.MEMORY, seconds, UseView.Interval::memory),
                chart(use, Resources.GPU, seconds, part -> asAmount(part.gpu())))
            .flatMap(Optional::stream)
            .toList(),
        seconds);
  }

  private static @Nullable Long asAmount(@Nullable Double amount) {
    return amount == null ? null : Quantities.ofMeasured(amount);
  }

  private static Optional<Chart> chart(
      UseView use,
      String resource,
      double seconds,
      Function<UseView.Interval, @Nullable Long> amount) {
    Long most =
        use.intervals().stream()
            .map(amount)
            .filter(Objects::nonNull)
            .max(Long::compare)
            .orElse(null);
    if (most == null) {
      return Optional.empty();
    }
    long asked = use.resources().get(resource);
    long top = Math.max(most, asked);
    StringBuilder line = new StringBuilder();
    StringBuilder area = new StringBuilder();
    boolean joined = false;
    for (UseView.Interval part : use.intervals()) {
      Long used = amount.apply(part);
      if (used != null) {
        long from = Math.round(WIDTH * part.fromSeconds() / seconds);
        String level =
            Chart.y((double) used, (double) top)
                + "H"
                + Math.round(WIDTH * part.toSeconds() / seconds);
        line.append(joined ? "V" : "M" + from + " ").append(level);
        area.append('M')
            .append(from)
            .append(' ')
            .append(level)
            .append("V100H")
            .append(from)
            .append('z');
      }
      joined = used != null;
    }
    return Optional.of(
        new Chart(
            resource,
            Tone.BUSY,
            WIDTH,
            line.toString(),
            area.toString(),
            asked == 0 ? "" : "M0 " + Chart.y((double) asked, (double) top) + "H" + WIDTH,
            Text.amount(resource, top),
            "at most "
                + Text.amount(resource, most)
                + " used, "
                + (asked == 0 ? "none" : Text.amount(resource, asked))
                + " asked"));
  }
}
