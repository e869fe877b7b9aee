package dev.candor.scheduler.explain;

import dev.candor.model.budget.Allotment;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.budget.Spending;
import dev.candor.model.config.Limit;
import dev.candor.model.config.UserLimits;
import dev.candor.model.people.Person;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.budget.Ledger;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.state.Cluster;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The budgets as the API shows them. It lasts until the next change. */
final class BudgetViews {
  private final Cluster cluster;
  private final Map<Ledger, ResourceSeconds> inProgress;
  private final Map<String, List<Ledger>> byQueue;

  BudgetViews(Cluster cluster) {
    this.cluster = cluster;
    this.inProgress = cluster.budgets().inProgress();
    this.byQueue =
        cluster
            .budgets()
            .used()
            .collect(Collectors.groupingBy(ledger -> ledger.spending().queue()));
  }

  /** Its own, then what users start with, then those of the users who have used any. */
  List<BudgetView> of(Queue queue) {
    List<BudgetView> views = new ArrayList<>();
    Allotment own = queue.account().budget();
    if (own != null) {
      views.add(view(cluster.budgets().of(queue.account()), own));
    }
    UserLimits users = queue.userLimits();
    List<Ledger> used =
        byQueue.getOrDefault(queue.path(), List.of()).stream()
            .filter(ledger -> !ledger.spending().user().isEmpty())
            .filter(ledger -> budgetOf(users, ledger).isPresent())
            .sorted(Comparator.comparing(ledger -> ledger.spending().user()))
            .toList();
    SequencedMap<String, Limit> unused = new LinkedHashMap<>(users.named());
    unused.values().removeIf(limit -> Objects.equals(limit.budget(), users.general().budget()));
    unused.putFirst(BudgetView.ANYONE, users.general());
    used.forEach(ledger -> unused.remove(ledger.spending().user()));
    unused.forEach(
        (name, limit) -> {
          Allotment budget = limit.budget();
          if (budget != null) {
            views.add(view(cluster.budgets().fresh(queue.path(), name, budget.per()), budget));
          }
        });
    used.forEach(ledger -> views.add(view(ledger, budgetOf(users, ledger).orElseThrow())));
    return views;
  }

  private Optional<Allotment> budgetOf(UserLimits users, Ledger ledger) {
    Person person = cluster.queues().directory().person(ledger.spending().user());
    return Optional.ofNullable(users.of(person).budget())
        .filter(budget -> budget.per() == ledger.spending().per());
  }

  private BudgetView view(Ledger ledger, Allotment budget) {
    Spending spending = ledger.spending();
    OptionalLong renewal = cluster.budgets().renewal(budget.per());
    return new BudgetView(
        spending.queue(),
        spending.user().isEmpty() ? null : spending.user(),
        budget.per(),
        budget.total(),
        amounts(budget, spending.spent()::get),
        amounts(budget, ledger.held()::get),
        amounts(budget, resource -> ledger.left(budget, resource)),
        renewal.isPresent() ? Instant.ofEpochMilli(renewal.getAsLong()) : null,
        runsOut(ledger, budget)
            .filter(moment -> moment < renewal.orElse(Long.MAX_VALUE))
            .map(Instant::ofEpochMilli)
            .orElse(null),
        null);
  }

  private static ResourceSeconds amounts(Allotment budget, Function<String, BigDecimal> amount) {
    SortedMap<String, BigDecimal> amounts = new TreeMap<>();
    budget.hours().names().forEach(resource -> amounts.put(resource, amount.apply(resource)));
    return new ResourceSeconds(amounts);
  }

  /** By the mean rate since the period's first start. */
  private Optional<Long> runsOut(Ledger ledger, Allotment budget) {
    Long firstUse = ledger.spending().firstUse();
    if (firstUse == null) {
      return Optional.empty();
    }
    ResourceSeconds used =
        ledger.spending().spent().plus(inProgress.getOrDefault(ledger, ResourceSeconds.NONE));
    long now = cluster.now();
    return budget.hours().names().stream()
        .filter(resource -> used.get(resource).signum() > 0)
        .map(
            resource ->
                budget.total().get(resource).doubleValue() / used.get(resource).doubleValue())
        .map(times -> Math.round(Math.max(0, times - 1) * (now - firstUse)))
        .filter(millis -> millis < Durations.LONGEST.toMillis())
        .min(Comparator.naturalOrder())
        .map(millis -> now + millis);
  }
}
