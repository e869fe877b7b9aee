package dev.candor.federation.store;

import dev.candor.model.api.RoutingView;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.JobId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cluster that one job file goes to.
 *
 * @param ticket the idempotency key under which every router forwards it
 * @param file as it is forwarded; null once all its jobs have ended
 * @param needs the numbers of the earlier jobs there that it depends on
 * @param replaces for a move, the jobs that the file's stand for
 * @param jobs their numbers in the file's order; empty until the cluster is known to have them
 */
public record Home(
    String ticket,
    Sender sender,
    RoutingView routing,
    @Nullable String file,
    List<Long> needs,
    List<JobId> replaces,
    List<Long> jobs) {
  /**
   * Who submitted it, and how.
   *
   * @param inheritance deleted with the file
   * @param key the user's idempotency key
   * @param digest of the file as the user wrote it
   */
  public record Sender(
      String user,
      boolean admin,
      @Nullable String folder,
      @Nullable Inheritance inheritance,
      String key,
      String digest) {}

  public String cluster() {
    return routing.cluster();
  }
}
