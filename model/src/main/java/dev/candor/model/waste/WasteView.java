package dev.candor.model.waste;

import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who holds what and does not use it.
 *
 * @param since null for what runs now, over all the time that it has run
 * @param attempts how many were looked at
 * @param unmeasured how many of them have no measured use
 * @param wasted by all jobs, also those past the limit of the list
 * @param users the dearest first, as are {@code jobs}
 */
public record WasteView(
    @Nullable Instant since,
    Instant until,
    long attempts,
    long unmeasured,
    ResourceSeconds wasted,
    List<UserWaste> users,
    List<JobWaste> jobs) {

  /** The sum over one user's jobs that waste anything. */
  public record UserWaste(String user, int jobs, ResourceSeconds wasted) {}

  /**
   * Those attempts of one job that held the same.
   *
   * @param used the most that any of them did: cores and GPUs on average, and memory at its peak
   * @param enough the request that would have done
   * @param wasted what they held beyond that, times the time that they held it
   * @param gpuIdleSeconds the longest that the GPUs of one that still runs have been idle
   */
  public record JobWaste(
      String job,
      String name,
      String user,
      String queue,
      int attempts,
      Resources held,
      Resources used,
      Resources enough,
      ResourceSeconds wasted,
      @Nullable Double gpuIdleSeconds) {}
}
