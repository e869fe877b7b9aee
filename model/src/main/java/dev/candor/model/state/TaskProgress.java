package dev.candor.model.state;

/**
 * An unfinished task that has left its group's range. A task on its first attempt needs no such
 * row, since the attempt tells all.
 *
 * @param attempts how many have started
 * @param failures how many retries it has spent; for a service, short runs in a row
 * @param losses how often its node was lost
 * @param displacements how often it made room for another job
 * @param readyAt the end of its retry delay
 */
public record TaskProgress(
    long job, int task, int attempts, int failures, int losses, int displacements, long readyAt) {}
