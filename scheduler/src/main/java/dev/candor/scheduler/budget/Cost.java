package dev.candor.scheduler.budget;

import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.nodes.Placement;
import java.util.List;

/**
 * What tasks would be charged if they ran to their time limits.
 *
 * @param endless what those with no limit hold
 */
public record Cost(ResourceSeconds bounded, Resources endless) {
  public static final Cost NONE = new Cost(ResourceSeconds.NONE, Resources.NONE);

  /** The least, wherever it were placed. The limits are by group. */
  public static Cost of(Ask ask, List<Long> limits) {
    Cost cost = NONE;
    for (Need need : ask.needs()) {
      cost =
          cost.plus(
              need.demand().leastCharge().resources(), need.count(), limits.get(need.group()));
    }
    return cost;
  }

  public static Cost of(Placement placement, List<Long> limits) {
    Cost cost = NONE;
    for (Placement.Entry entry : placement.entries()) {
      cost = cost.plus(entry.seat().charge().resources(), 1, limits.get(entry.group()));
    }
    return cost;
  }

  private Cost plus(Resources held, int tasks, long limit) {
    return limit == ActiveAttempt.NEVER
        ? new Cost(bounded, endless.plus(held))
        : new Cost(bounded.plus(ResourceSeconds.of(held, tasks * limit)), endless);
  }

  public Cost plus(ResourceSeconds more) {
    return new Cost(bounded.plus(more), endless);
  }
}
