package dev.candor.cli.usage;

import dev.candor.cli.report.Csv;
import dev.candor.model.api.UsageView;
import dev.candor.model.job.WaitReason;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Usage with a row for each queue and user, in exact resource-seconds. */
final class UsageCsv {
  private UsageCsv() {}

  static String of(UsageView usage) {
    SortedSet<String> resources = new Line("all", usage.all()).resources();
    List<String> header = new ArrayList<>(List.of("kind", "name", "attempts", "cure"));
    for (WaitReason reason : WaitReason.values()) {
      header.add("waited_" + reason.code() + "_seconds");
    }
    for (String resource : resources) {
      for (String part : List.of("asked", "measured", "used", "lost")) {
        header.add(part + "_" + resource + "_seconds");
      }
    }
    Csv csv = new Csv().row(header);
    Line.of(usage).forEach(line -> csv.row(cells(line, resources)));
    return csv.text();
  }

  private static List<@Nullable Object> cells(Line line, SortedSet<String> resources) {
    UsageView.Total total = line.total();
    UsageView.Cure cure = total.cure();
    List<@Nullable Object> cells = new ArrayList<>();
    cells.addAll(List.of(line.kind(), total.name(), total.attempts()));
    cells.add(cure == null ? null : cure.code());
    for (WaitReason reason : WaitReason.values()) {
      cells.add(total.waitedSeconds().getOrDefault(reason, 0.0));
    }
    for (String resource : resources) {
      cells.add(total.asked().amounts().getOrDefault(resource, BigDecimal.ZERO));
      cells.add(total.measured().amounts().getOrDefault(resource, BigDecimal.ZERO));
      cells.add(total.used().amounts().get(resource));
      cells.add(total.lost().amounts().getOrDefault(resource, BigDecimal.ZERO));
    }
    return cells;
  }
}
