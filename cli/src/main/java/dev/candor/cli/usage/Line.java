package dev.candor.cli.usage;

import dev.candor.model.api.UsageView;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** One line of the report: a queue, a user, or all of them. */
record Line(String kind, UsageView.Total total) {
  static List<Line> of(UsageView usage) {
    List<Line> lines = new ArrayList<>();
    usage.queues().forEach(queue -> lines.add(new Line("queue", queue)));
    usage.users().forEach(user -> lines.add(new Line("user", user)));
    lines.add(new Line("all", usage.all()));
    return lines;
  }

  String who() {
    return (kind + " " + total.name()).strip();
  }

  /** Those that it held or lost. */
  SortedSet<String> resources() {
    SortedSet<String> names = new TreeSet<>(total.asked().amounts().keySet());
    names.addAll(total.lost().amounts().keySet());
    return names;
  }
}
