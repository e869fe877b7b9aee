package dev.candor.cli.usage;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.terminal.Table;
import dev.candor.model.budget.Allotment;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.resource.Resources;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is left of each budget, and when it will run out. */
public final class BudgetTable {
  private BudgetTable() {}

  public static void print(Context context, List<BudgetView> budgets) {
    if (budgets.isEmpty()) {
      return;
    }
    Table table =
        Table.aligned(
            "BUDGET OF", "HOURS OF", "TOTAL", "SPENT", "HELD", "LEFT", "RENEWED", "RUNS OUT");
    for (BudgetView budget : budgets) {
      for (String resource : budget.total().amounts().keySet()) {
        boolean first = resource.equals(budget.total().amounts().firstKey());
        table.row(
            first ? budget.owner() : "",
            resource.equals(Resources.MEMORY) ? "memory (GiB)" : resource,
            Allotment.figure(resource, budget.total().get(resource), RoundingMode.HALF_UP)
                + " "
                + budget.per().words(),
            Allotment.figure(resource, budget.spent().get(resource), RoundingMode.HALF_UP),
            Allotment.figure(resource, budget.held().get(resource), RoundingMode.HALF_UP),
            Allotment.figure(resource, budget.left().get(resource), RoundingMode.FLOOR),
            first ? moment(context, budget.renewsAt(), "never") : "",
            first ? moment(context, budget.runsOutAt(), "not at this rate") : "");
      }
    }
    context.out().line("");
    table.print(context.out());
  }

  /** One row of it, as a phrase. */
  public static String inWords(Context context, BudgetView budget) {
    List<String> left =
        budget.total().amounts().keySet().stream()
            .map(
                resource ->
                    "%s of %s"
                        .formatted(
                            Allotment.figure(
                                resource, budget.left().get(resource), RoundingMode.FLOOR),
                            Allotment.words(
                                resource, budget.total().get(resource), RoundingMode.HALF_UP)))
            .toList();
    return "%s has left %s %s (runs out: %s)"
        .formatted(
            budget.owner(),
            String.join(" and ", left),
            budget.per().words(),
            moment(context, budget.runsOutAt(), "not at this rate"));
  }

  private static String moment(Context context, @Nullable Instant moment, String otherwise) {
    if (moment == null) {
      return otherwise;
    }
    return moment.isAfter(context.clock().instant()) ? Times.relative(context, moment) : "now";
  }
}
