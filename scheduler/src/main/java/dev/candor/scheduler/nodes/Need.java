package dev.candor.scheduler.nodes;

/** So many tasks of one group, by its index in the job. */
public record Need(int group, Demand demand, int count) {}
