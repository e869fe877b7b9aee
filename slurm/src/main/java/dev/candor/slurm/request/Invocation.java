package dev.candor.slurm.request;

import dev.candor.slurm.cluster.Site;
import dev.candor.slurm.command.Session;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a job is asked for.
 *
 * @param env the submitter's variables
 * @param folder the submitter's; null if the job is not being submitted now
 * @param site null where there is no cluster to ask
 */
public record Invocation(
    Map<String, String> env, @Nullable Path folder, Clock clock, @Nullable Site site) {
  /** For a job file that is to be read or kept, and so holds nothing of the surroundings. */
  public static Invocation detached(Clock clock) {
    return new Invocation(Map.of(), null, clock, null);
  }

  public static Invocation of(Session session) {
    Site site = new Site(session.client());
    if (site.isFederation()) {
      throw Site.notThroughRouter();
    }
    return new Invocation(session.env(), session.folder(), session.clock(), site);
  }
}
