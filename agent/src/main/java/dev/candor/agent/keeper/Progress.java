package dev.candor.agent.keeper;

import org.jspecify.annotations.Nullable;

/**
 * What the keeper tells of an attempt that runs.
 *
 * @param folder null until its program has started
 * @param steerable false from a keeper of an earlier version, which takes no step, signal or new
 *     limit
 */
public record Progress(
    @Nullable String folder, long pausedMillis, @Nullable Long peakMemoryBytes, boolean steerable) {
  public static Progress of(KeeperMessage message) {
    return new Progress(
        message.find("folder"),
        message.number("paused"),
        message.find("peak", Long::valueOf),
        message.flag("steerable"));
  }

  KeeperMessage addTo(KeeperMessage message) {
    return message
        .with("folder", folder)
        .with("paused", pausedMillis)
        .with("peak", peakMemoryBytes)
        .with("steerable", steerable);
  }
}
