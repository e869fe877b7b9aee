package dev.candor.scheduler.budget;

import static java.util.Objects.requireNonNull;

import dev.candor.model.budget.Allotment;
import dev.candor.scheduler.queues.Account;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The budget that a start would pass.
 *
 * @param needed in resource-seconds; null for a task with no time limit
 */
public record Overdraft(Account account, String resource, @Nullable BigDecimal needed) {
  public Allotment budget() {
    return requireNonNull(account.budget());
  }
}
