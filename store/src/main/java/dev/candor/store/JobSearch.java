package dev.candor.store;

import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What to look for among jobs, beyond a {@link JobFilter}. No index serves it, since one would slow
 * every submit.
 *
 * @param name a part of it, with A to Z in either case
 * @param reason that for which it waits now
 * @param node one on which it has had an attempt, in the period if there is one
 * @param since it had not ended before this
 * @param until it was submitted before this
 */
public record JobSearch(
    @Nullable String name,
    @Nullable WaitReason reason,
    @Nullable String node,
    @Nullable Long since,
    @Nullable Long until) {
  /**
   * What one stretch of ids held.
   *
   * @param rest the id below which there is more to search, or null if there is none
   */
  public record Found(List<ListedJob> jobs, @Nullable Long rest) {}

  public boolean isEmpty() {
    return equals(new JobSearch(null, null, null, null, null));
  }

  /** The last word: the store also finds a name in the escapes with which it keeps others. */
  public boolean matches(JobStatus status) {
    Wait wait = status.waiting();
    return (reason == null || (wait != null && wait.reason() == reason))
        && (name == null
            || status
                .job()
                .spec()
                .name()
                .toLowerCase(Locale.ROOT)
                .contains(name.toLowerCase(Locale.ROOT)));
  }
}
