package dev.candor.model.budget;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.people.Person;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.text.Names;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A budget in its present period. Amounts are in resource-seconds, of the resources that it names.
 *
 * @param user null for the queue as a whole; "*" or "@GROUP" for each such user who has used none
 * @param spent by the attempts that have ended
 * @param held for the time limits of those that run. What they do not use comes back
 * @param runsOutAt at the rate of this period so far; null if not before it is renewed
 * @param cluster given by a federation's router only
 */
public record BudgetView(
    String queue,
    @Nullable String user,
    Renewal per,
    ResourceSeconds total,
    ResourceSeconds spent,
    ResourceSeconds held,
    ResourceSeconds left,
    @Nullable Instant renewsAt,
    @Nullable Instant runsOutAt,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cluster) {
  public static final String ANYONE = "*";

  /** Whether a report on that queue and user, or with null on any, should have it. */
  public boolean concerns(@Nullable String path, @Nullable String someone) {
    return (path == null || Names.isWithin(queue, path) || path.startsWith(queue + "."))
        && (someone == null || user == null || user.equals(someone) || user.equals(ANYONE));
  }

  /** "lab", "ann in lab", "each user in lab". */
  public String owner() {
    String who =
        user == null
            ? ""
            : (user.equals(ANYONE)
                    ? "each user"
                    : user.startsWith(Person.GROUP) ? "each of " + user : user)
                + " in ";
    return who + queue + (cluster == null ? "" : " on " + cluster);
  }

  public BudgetView on(@Nullable String name) {
    return new BudgetView(queue, user, per, total, spent, held, left, renewsAt, runsOutAt, name);
  }
}
