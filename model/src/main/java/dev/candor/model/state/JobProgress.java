package dev.candor.model.state;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitTotals;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The changing part of a live job.
 *
 * @param heldBy who put it on hold
 * @param cancellation why it is being cancelled, while its last attempts stop
 * @param failure what befell the first task that failed for good
 * @param nextTasks for each group, how many tasks have left the range of those that never ran
 * @param clock the id of the {@link WaitClock} that it waits on, or 0 if it does not wait
 * @param waited with that clock's totals added, its time by reason
 * @param waitingSince when its reason began, unless the clock's began later
 * @param readySince since when only the cluster has kept it waiting
 * @param freeAt when the dependencies that are met let it go, if it has a delay or needs only one
 */
public record JobProgress(
    long job,
    JobState state,
    @Nullable String heldBy,
    @Nullable JobCause cancellation,
    @Nullable JobCause failure,
    List<Integer> nextTasks,
    int succeeded,
    int failed,
    SortedMap<Termination, Long> terminations,
    @Nullable Long startedAt,
    long clock,
    WaitTotals waited,
    long waitingSince,
    @Nullable Long readySince,
    @Nullable Long freeAt,
    List<PassedOver> passedOver,
    Unsuccessful unsuccessful) {}
