package dev.candor.model.api;

import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An attempt. What tells of its end is null while it runs, and the receipt's fields, from {@code
 * forJob} on, are null unless it was displaced.
 *
 * @param devices the indexes of the node's GPUs that it uses
 * @param pod the one that it ran in, with its namespace
 * @param missing what its node lacked, if it passed that over at no cost in retries
 * @param verdict whose fault it was, if it failed
 * @param stderrTail kept for a failed attempt, and shown to the owner and admins only
 * @param usage while it runs, as its node last reported
 */
public record AttemptView(
    String id,
    int task,
    int attempt,
    String node,
    Resources resources,
    List<Integer> devices,
    @Nullable String workdir,
    @Nullable String pod,
    Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable Termination termination,
    @Nullable Integer exitCode,
    @Nullable Integer signal,
    @Nullable String message,
    @Nullable Missing missing,
    @Nullable Verdict verdict,
    @Nullable String stderrTail,
    Usage usage,
    @Nullable String forJob,
    @Nullable PreemptionRule rule,
    @Nullable Double ranSeconds,
    @Nullable ResourceSeconds lost) {
  public boolean spentRetry() {
    return termination != null
        && termination.spendsRetry()
        && missing == null
        && (verdict == null || !verdict.excused());
  }
}
