package dev.candor.model.api;

import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why a job waits. For one that does not, the reason and position are null, and the message says
 * how it stands.
 *
 * @param notes what else stands in the way, such as why preemption cannot help
 * @param blockers the jobs that it waits for, at most twenty
 * @param position its place among the ready jobs of its queue, from 1; null while it is not ready
 * @param nodes every node, counted under one cause
 */
public record WhyView(
    String job,
    JobState state,
    @Nullable WaitReason reason,
    String message,
    @Nullable String forJob,
    List<String> notes,
    List<String> blockers,
    @Nullable Integer position,
    Map<NodeCause, Integer> nodes,
    Map<WaitReason, Double> waitedSeconds) {}
