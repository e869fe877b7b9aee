package dev.candor.cli.preemptions;

import dev.candor.cli.report.Csv;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Receipts and totals as CSV, with exact amounts and two columns for each resource. */
final class ReceiptCsv {
  private record Row(List<Object> cells, Resources taken, ResourceSeconds lost) {}

  private ReceiptCsv() {}

  static String receipts(List<ReceiptView> receipts) {
    return csv(
        List.of(
            "at",
            "job",
            "task",
            "attempt",
            "user",
            "queue",
            "node",
            "termination",
            "for_job",
            "for_user",
            "for_queue",
            "rule",
            "ran_seconds"),
        receipts.stream()
            .map(
                receipt ->
                    new Row(
                        List.of(
                            receipt.at(),
                            receipt.job(),
                            receipt.task(),
                            receipt.attempt(),
                            receipt.user(),
                            receipt.queue(),
                            receipt.node(),
                            receipt.termination().code(),
                            receipt.forJob(),
                            receipt.forUser(),
                            receipt.forQueue(),
                            receipt.rule().code(),
                            BigDecimal.valueOf(receipt.ranSeconds())),
                        receipt.taken(),
                        receipt.lost()))
            .toList());
  }

  static String totals(PreemptionTotals totals) {
    return csv(
        List.of("side", "kind", "name", "attempts"),
        Stream.concat(
                Stream.of(new Side("all", "", List.of(totals.all()))), Side.of(totals).stream())
            .flatMap(
                side ->
                    side.totals().stream()
                        .map(
                            total ->
                                new Row(
                                    List.of(
                                        side.side(), side.kind(), total.name(), total.attempts()),
                                    total.taken(),
                                    total.lost())))
            .toList());
  }

  private static String csv(List<String> headings, List<Row> rows) {
    SortedSet<String> resources = new TreeSet<>();
    for (Row row : rows) {
      resources.addAll(row.taken().names());
      resources.addAll(row.lost().amounts().keySet());
    }
    List<Object> header = new ArrayList<>(headings);
    resources.forEach(name -> header.add("taken_" + name));
    resources.forEach(name -> header.add("lost_" + name + "_seconds"));
    Csv lines = new Csv().row(header);
    for (Row row : rows) {
      List<Object> cells = new ArrayList<>(row.cells());
      for (Map<String, BigDecimal> amounts :
          List.of(row.taken().decimals(), row.lost().amounts())) {
        resources.forEach(name -> cells.add(amounts.getOrDefault(name, BigDecimal.ZERO)));
      }
      lines.row(cells);
    }
    return lines.text();
  }
}
