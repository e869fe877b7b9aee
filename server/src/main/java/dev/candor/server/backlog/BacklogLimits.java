package dev.candor.server.backlog;

import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.jobs.Lifecycle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds the live jobs to a part of the heap, so that what was accepted can always be loaded again.
 * A user may hold three times what is still free: alone, three quarters of it all, and never the
 * last of it, however many fill it together.
 */
public final class BacklogLimits {
  /** For the server's own code, and for requests that are under way. */
  private static final long RESERVED_BYTES = 96L << 20;

  private static final long TIMES_WHAT_IS_FREE = 3;

  /** An inheritance counts once, against the user who brought it. */
  private static final class Loan {
    final String user;
    final long bytes;
    int jobs;

    Loan(String user, long bytes) {
      this.user = user;
      this.bytes = bytes;
    }
  }

  private final long heap;
  private final long capacity;
  private final Inheritances inheritances;
  private final Map<String, Long> byUser = new HashMap<>();
  private final Map<String, Loan> loans = new HashMap<>();
  private long total;

  public BacklogLimits(LiveState state, Inheritances inheritances, long heap) {
    this.heap = heap;
    this.inheritances = inheritances;
    capacity = Math.max(heap / 8, (heap - RESERVED_BYTES) / 2);
    state.jobs().forEach(live -> add(live.job()));
  }

  /** Throws {@link BacklogFull} if the user has no room for so many more bytes. */
  public void check(String user, long bytes) {
    if (bytes > TIMES_WHAT_IS_FREE * (capacity - bytes)) {
      throw new BacklogFull(
          "these jobs would take %s of the server's memory, but one user's jobs may take only %s; submit fewer at a time, or put many tasks in one job with count; an admin can raise the limit with a heap above %s (CANDOR_JAVA_OPTS=-Xmx…)"
              .formatted(
                  show(bytes),
                  show(capacity * TIMES_WHAT_IS_FREE / (TIMES_WHAT_IS_FREE + 1)),
                  show(heap)));
    }
    long held = byUser.getOrDefault(user, 0L);
    if (held + bytes > TIMES_WHAT_IS_FREE * (capacity - total - bytes)) {
      throw new BacklogFull(
          "the jobs of %s that have not ended take %s of the server's memory, and this would add %s; all users' jobs take %s of the %s that jobs may have, and part of that is kept free for other users. Let some jobs end, or put many tasks in one job with count; an admin can raise the limit with a heap above %s (CANDOR_JAVA_OPTS=-Xmx…)"
              .formatted(user, show(held), show(bytes), show(total), show(capacity), show(heap)));
    }
  }

  private static String show(long bytes) {
    return Quantities.format(Resources.MEMORY, bytes);
  }

  /** Pods do not count: they cannot be refused, and Kubernetes has quotas for them. */
  public void add(Job job) {
    if (Lifecycle.of(job.spec()).ownsTasks()) {
      charge(job.user(), size(job));
      String id = job.submitter().inheritance();
      if (id != null) {
        Loan loan =
            loans.computeIfAbsent(
                id, _ -> new Loan(job.user(), JobFootprint.of(inheritances.get(id).env())));
        charge(loan.user, loan.jobs++ == 0 ? loan.bytes : 0);
      }
    }
  }

  public void replace(Job old, Job changed) {
    charge(old.user(), size(changed) - size(old));
  }

  public void release(List<Event> events) {
    for (Event event : events) {
      if (event instanceof Event.JobEnded(JobStatus status)
          && Lifecycle.of(status.job().spec()).ownsTasks()) {
        Job job = status.job();
        charge(job.user(), -size(job));
        Loan loan = loans.get(job.submitter().inheritance());
        if (loan != null && --loan.jobs == 0) {
          loans.remove(job.submitter().inheritance());
          charge(loan.user, -loan.bytes);
        }
      }
    }
  }

  private static long size(Job job) {
    return JobFootprint.of(job.spec()) + JobFootprint.of(job.submitter().folder());
  }

  private void charge(String user, long bytes) {
    total += bytes;
    byUser.compute(
        user,
        (_, held) -> {
          long next = (held == null ? 0 : held) + bytes;
          return next == 0 ? null : next;
        });
  }
}
