package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.budget.Allotment;
import dev.candor.model.budget.Renewal;
import dev.candor.scheduler.budget.Budgets;
import dev.candor.scheduler.budget.Ledger;
import dev.candor.scheduler.budget.Overdraft;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.OptionalLong;
import java.util.function.LongFunction;

/** Why a budget keeps a job waiting. */
public record BudgetWords(Budgets budgets, LongFunction<String> when) {
  String waits(Overdraft overdraft) {
    Ledger ledger = budgets.of(overdraft.account());
    Allotment budget = overdraft.budget();
    String resource = overdraft.resource();
    BigDecimal needed = overdraft.needed();
    if (needed == null) {
      return lasting(overdraft);
    }
    String shortage = "running to its time limit would cost " + shortage(overdraft, ledger);
    OptionalLong renewal = budgets.renewal(budget.per());
    if (needed.compareTo(ledger.most(budget, resource)) > 0) {
      return "%s; it can never start unless %s is raised"
          .formatted(shortage, overdraft.account().source("budget"));
    }
    BigDecimal held = ledger.held().get(resource);
    return shortage
        + (held.signum() == 0
            ? ""
            : "; running tasks hold %s more, and give back what they do not use"
                .formatted(Allotment.figure(resource, held, RoundingMode.FLOOR)))
        + (renewal.isPresent()
            ? "; the budget is renewed at " + when.apply(renewal.getAsLong())
            : "");
  }

  /** For one that neither an end nor a renewal would mend. */
  String lasting(Overdraft overdraft) {
    String source = overdraft.account().source("budget");
    BigDecimal needed = overdraft.needed();
    if (needed == null) {
      return "it has no time limit, and %s requires one; give it one with 'candor update'"
          .formatted(source);
    }
    Allotment budget = overdraft.budget();
    String resource = overdraft.resource();
    BigDecimal most = budgets.of(overdraft.account()).most(budget, resource);
    return "running to its time limit would cost %s, but %s has only %s %s"
        .formatted(
            Allotment.words(resource, needed, RoundingMode.CEILING),
            source,
            Allotment.figure(resource, most, RoundingMode.FLOOR),
            budget.per() == Renewal.ONCE ? "unspent" : budget.per().words());
  }

  /** For a longer limit of tasks that run. */
  public static String ofMoreTime(Overdraft overdraft, Ledger ledger) {
    return "that would cost another " + shortage(overdraft, ledger);
  }

  /** Each figure is rounded away from the other, so that they never read as enough. */
  private static String shortage(Overdraft overdraft, Ledger ledger) {
    String resource = overdraft.resource();
    Allotment budget = overdraft.budget();
    return "%s, but %s has %s left of its budget of %s %s"
        .formatted(
            Allotment.words(resource, requireNonNull(overdraft.needed()), RoundingMode.CEILING),
            overdraft.account().mention(),
            Allotment.figure(resource, ledger.left(budget, resource), RoundingMode.FLOOR),
            Allotment.figure(resource, budget.total().get(resource), RoundingMode.FLOOR),
            budget.per().words());
  }
}
