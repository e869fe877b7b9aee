package dev.candor.cli.why;

import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Sections;
import dev.candor.cli.terminal.Style;
import dev.candor.model.job.WaitReason;
import java.util.List;
import java.util.Map;

/** Where a job's waiting time has gone: a bar for each reason, the longest first. */
final class WaitBars {
  private static final int WIDTH = 20;

  private WaitBars() {}

  static void add(Sections page, Map<WaitReason, Double> seconds) {
    double total = JobWords.total(seconds);
    List<Map.Entry<WaitReason, Double>> parts = JobWords.longestFirst(seconds);
    page.section("waited");
    for (Map.Entry<WaitReason, Double> part : parts) {
      int filled = (int) Math.round(WIDTH * part.getValue() / total);
      boolean sumUp = parts.size() > 1 && part.equals(parts.getFirst());
      page.row(
          Style.YELLOW.of("█".repeat(filled) + "░".repeat(WIDTH - filled)),
          Times.seconds(part.getValue()),
          part.getKey().code() + (sumUp ? ", out of " + Times.seconds(total) + " in all" : ""));
    }
  }
}
