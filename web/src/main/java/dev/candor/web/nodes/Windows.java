package dev.candor.web.nodes;

import dev.candor.model.window.WindowView;
import dev.candor.web.draw.Timeline;
import dev.candor.web.visit.Api;
import dev.candor.web.visit.Visit;
import dev.candor.web.words.Text;
import dev.candor.web.words.Tone;
import java.util.List;

/**
 * The first few of some windows, on a timeline that begins now.
 *
 * @param count how many there are in all
 */
public record Windows(List<WindowView> shown, int count, Timeline timeline) {
  private static final int MOST = 12;
  private static final long HOUR = 3_600_000;

  /** Those that are open or to come, the earliest first. */
  public static List<WindowView> all(Visit visit) {
    return visit
        .api()
        .list("/v1/windows", visit.passing("cluster").with("limit", Api.MOST), WindowView.class)
        .items();
  }

  public static Windows of(List<WindowView> windows) {
    List<WindowView> shown = windows.stream().limit(MOST).toList();
    long now = System.currentTimeMillis();
    long length =
        shown.stream().mapToLong(window -> window.until().toEpochMilli() - now).max().orElse(0);
    // The axis has four steps, which are then whole hours or days.
    long round = length > 96 * HOUR ? 96 * HOUR : length > HOUR ? 4 * HOUR : HOUR;
    return new Windows(
        shown, windows.size(), new Timeline(now, now + Math.ceilDiv(length, round) * round));
  }

  public Timeline.Bar bar(WindowView window) {
    return timeline.bar(
        window.from().toEpochMilli(),
        window.until().toEpochMilli(),
        Tone.KEPT,
        Text.exact(window.from()) + " to " + Text.exact(window.until()));
  }
}
