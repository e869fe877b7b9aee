package dev.candor.agent;

/**
 * How tasks are kept apart, beyond their limits.
 *
 * @param bindCores give each task of whole cores its own
 * @param fenceGpus keep each task from opening the GPUs that it was not given
 */
public record Isolation(boolean bindCores, boolean fenceGpus) {
  public static final Isolation DEFAULT = new Isolation(false, true);
}
