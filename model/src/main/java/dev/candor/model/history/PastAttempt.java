package dev.candor.model.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Termination;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One run of a task. What tells of its end is null while it runs.
 *
 * @param resources what it held
 * @param stoppedAt when it was ordered to stop, if it was
 * @param endedAt when it ended on its node
 * @param freedAt when the scheduler learned of that, and its room was free
 * @param lost the work lost, if it was displaced
 * @param missing what its node lacked, if it passed that over
 * @param excused whether it failed for its node's fault, and spent no retry
 * @param used so far as that was measured: cores and GPUs on average, and memory at its peak
 */
public record PastAttempt(
    int task,
    String node,
    Resources resources,
    List<Integer> devices,
    Instant startedAt,
    @Nullable Instant stoppedAt,
    @Nullable Instant endedAt,
    @Nullable Instant freedAt,
    @Nullable Termination termination,
    @Nullable ResourceSeconds lost,
    @Nullable Missing missing,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean excused,
    Resources used) {

  /** An older server gives no use. */
  public PastAttempt {
    used = Objects.requireNonNullElse(used, Resources.NONE);
  }
}
