package dev.candor.model.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.config.QueueOrder;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue, with percentages resolved to amounts. Its use and jobs include those of its children.
 *
 * @param name its path
 * @param users by user or group, the limits that replace {@code userMax} and {@code
 *     userMaxRunningJobs}
 * @param defaultResources for tasks that do not name them
 * @param borrowed what it holds that another queue's guarantee could take back
 * @param share its present dominant share of the cluster, from 0 to 1
 * @param standing that plus its mean past share; lower goes first
 * @param overLimit whether it holds more than a max that was lowered
 * @param budgets its own, and those of its users
 * @param cluster given by a federation's router only
 */
public record QueueView(
    String name,
    boolean leaf,
    double weight,
    QueueOrder order,
    @Nullable String pool,
    boolean preemptible,
    boolean scavenger,
    Resources guarantee,
    Resources max,
    Resources userMax,
    @Nullable Integer maxRunningJobs,
    @Nullable Integer userMaxRunningJobs,
    Map<String, UserLimit> users,
    Resources defaultResources,
    Resources used,
    Resources borrowed,
    double share,
    double standing,
    boolean overLimit,
    int runningJobs,
    int waitingJobs,
    List<BudgetView> budgets,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cluster) {
  /** The most that one user may hold and run. */
  public record UserLimit(Resources max, @Nullable Integer maxRunningJobs) {}

  /** An older server gives no defaults, users, budgets or borrowed amounts. */
  public QueueView {
    borrowed = Objects.requireNonNullElse(borrowed, Resources.NONE);
    budgets = Objects.requireNonNullElse(budgets, List.of());
    users = Objects.requireNonNullElse(users, Map.of());
    defaultResources = Objects.requireNonNullElse(defaultResources, Resources.NONE);
  }
}
