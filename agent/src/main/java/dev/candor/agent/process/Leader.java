package dev.candor.agent.process;

/**
 * The first process of a group. Its number alone may come to mean another; all three never do.
 *
 * @param startTicks since boot
 */
public record Leader(String boot, int pid, long startTicks) {}
