package dev.candor.web.draw;

import dev.candor.web.words.Text;
import dev.candor.web.words.Tone;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * An amount over time, in steps of equal length, in a box of {@code steps} by 100.
 *
 * @param line the outline of the amount, as an SVG path
 * @param area the same, closed
 * @param ceiling the outline of what there was to be had; empty if there is no such thing
 * @param top what the upper edge stands for
 * @param summary what it shows, in words
 */
public record Chart(
    String title,
    Tone tone,
    int steps,
    String line,
    String area,
    String ceiling,
    String top,
    String summary) {

  /** Both lists begin at step {@code first}, and are not empty. */
  public static Chart ofUse(
      String resource, int first, int steps, List<Double> used, List<Double> capacity) {
    double top = Math.max(Collections.max(used), Collections.max(capacity));
    double offered = sum(capacity);
    String line = outline(first, used, top);
    return new Chart(
        resource,
        Tone.BUSY,
        steps,
        line,
        closed(line, first),
        outline(first, capacity, top),
        Text.amount(resource, Math.round(top)),
        Text.percent(offered > 0 ? sum(used) / offered : 0) + " held" + average(first));
  }

  public static Chart ofWaiting(int first, int steps, List<Double> jobs) {
    double mean = sum(jobs) / jobs.size();
    long most = (long) Math.ceil(Collections.max(jobs));
    String line = outline(first, jobs, (double) most);
    return new Chart(
        "waiting jobs",
        Tone.WAIT,
        steps,
        line,
        closed(line, first),
        "",
        Text.number(Math.max(1, most)),
        (mean < 10 ? String.format(Locale.ROOT, "%.1f", mean) : Text.number(Math.round(mean)))
            + average(first));
  }

  /** The steps before the first are from before the cluster's first record. */
  private static String average(int first) {
    return first == 0 ? " on average" : " on average, of the time that is known";
  }

  private static double sum(List<Double> values) {
    return values.stream().mapToDouble(Double::doubleValue).sum();
  }

  private static String outline(int first, List<Double> values, double top) {
    StringBuilder path = new StringBuilder();
    long last = -1;
    for (int i = 0; i < values.size(); i++) {
      long y = y(values.get(i), top);
      if (y != last) {
        path.append(i == 0 ? "M" + first + " " : "H" + (first + i) + "V").append(y);
        last = y;
      }
    }
    return path + "H" + (first + values.size());
  }

  /** Where an amount lies in the box, whose upper edge is {@code top}. */
  public static long y(double amount, double top) {
    return top > 0 ? 100 - Math.round(100 * amount / top) : 100;
  }

  private static String closed(String line, int first) {
    return line + "V100H" + first + "z";
  }
}
