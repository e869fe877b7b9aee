package dev.candor.model.history;

import dev.candor.model.api.ConfigView;
import dev.candor.model.budget.Spending;
import dev.candor.model.people.Attestation;
import dev.candor.model.window.WindowView;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * The inputs of a period, from which the simulator can play it again. Every role may read it, so it
 * holds no commands, environments or folders.
 *
 * @param until never later than the moment at which this was read
 * @param configs in order: the one in force at {@code since}, and all later ones up to the present
 * @param nodes in order: each node's last change before {@code since}, then those of the period
 * @param pastUse for each queue and user, the last record before {@code since}
 * @param jobs by id: those submitted before {@code until} that had not ended before {@code since}
 * @param windows oldest first: likewise those that were added and had not ended
 * @param spent for each budget, the last record before {@code since}
 * @param groups the users' groups as they are now
 */
public record History(
    Instant since,
    Instant until,
    List<ConfigView> configs,
    List<NodeChange> nodes,
    List<PastShare> pastUse,
    List<PastJob> jobs,
    List<WindowView> windows,
    List<Spending> spent,
    List<Attestation> groups) {

  /** An older server gives no windows, budgets or groups. */
  public History {
    windows = Objects.requireNonNullElse(windows, List.of());
    spent = Objects.requireNonNullElse(spent, List.of());
    groups = Objects.requireNonNullElse(groups, List.of());
  }
}
