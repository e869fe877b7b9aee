package dev.candor.web.draw;

import dev.candor.model.text.Durations;
import dev.candor.web.words.Tone;
import java.util.List;
import java.util.stream.IntStream;

/** A stretch of time, in milliseconds, across which bars are laid. */
public record Timeline(long from, long to) {
  /**
   * One bar.
   *
   * @param title what it stands for, shown on pointing at it
   */
  public record Bar(String x, String width, Tone tone, String title) {}

  public Bar bar(long start, long end, Tone tone, String title) {
    Scale scale = new Scale((double) Math.max(1, to - from));
    long begin = Math.max(start, from);
    // Even one that took no time, at the very end, must show.
    return new Bar(
        scale.of(Math.min((double) (begin - from), scale.whole() * 0.996)),
        scale.visible((double) Math.max(1, end - begin)),
        tone,
        title);
  }

  /** Labels at even steps from one end to the other. */
  public List<String> marks(int steps) {
    return IntStream.rangeClosed(0, steps)
        .mapToObj(step -> Durations.format((to - from) * step / steps))
        .toList();
  }
}
