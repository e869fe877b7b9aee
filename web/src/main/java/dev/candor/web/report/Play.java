package dev.candor.web.report;

import dev.candor.simulator.report.Report;
import dev.candor.web.draw.Chart;
import dev.candor.web.draw.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * One run of the simulator, drawn.
 *
 * @param uncharted the resources for which there was no room
 * @param origin where time 0 lies on the calendar; 0 if the scenario has no dates
 * @param lanes those of the jobs that waited longest, the longest first
 */
public record Play(
    String title,
    Report report,
    List<Chart> charts,
    List<String> uncharted,
    Timeline timeline,
    long origin,
    List<Lane> lanes) {
  private static final long WITH_SECONDS = Duration.ofMinutes(20).toMillis();

  public boolean isDated() {
    return origin != 0;
  }

  /** Labels at even steps from one end of the timeline to the other. */
  public List<String> marks(int steps) {
    if (!isDated()) {
      return timeline.marks(steps);
    }
    long length = timeline.to() - timeline.from();
    DateTimeFormatter format =
        DateTimeFormatter.ofPattern(
                length < WITH_SECONDS ? "MMM d HH:mm:ss" : "MMM d HH:mm", Locale.ENGLISH)
            .withZone(ZoneOffset.UTC);
    return IntStream.rangeClosed(0, steps)
        .mapToObj(
            step ->
                format.format(
                    Instant.ofEpochMilli(origin + timeline.from() + length * step / steps)))
        .toList();
  }
}
