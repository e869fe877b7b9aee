package dev.candor.web.report;

import dev.candor.simulator.report.Report;
import dev.candor.web.draw.Chart;
import dev.candor.web.draw.Timeline;
import java.util.List;
import java.util.Map;

/**
 * One run of the simulator, drawn.
 *
 * @param lanes those of the jobs that waited longest, in order of arrival
 */
public record Play(
    String title, Report report, List<Chart> charts, Timeline timeline, List<Lane> lanes) {
  public long displaced() {
    return report.terminations().entrySet().stream()
        .filter(ends -> ends.getKey().isDisplacement())
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
