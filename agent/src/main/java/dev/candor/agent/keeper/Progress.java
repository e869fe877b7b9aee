package dev.candor.agent.keeper;

import org.jspecify.annotations.Nullable;

/**
 * What the keeper tells of an attempt that runs.
 *
 * @param folder null until its program has started
 */
public record Progress(@Nullable String folder, long pausedMillis, @Nullable Long peakMemoryBytes) {
  public static Progress of(KeeperMessage message) {
    return new Progress(
        message.find("folder"), message.number("paused"), message.find("peak", Long::valueOf));
  }

  KeeperMessage addTo(KeeperMessage message) {
    return message
        .with("folder", folder)
        .with("paused", pausedMillis)
        .with("peak", peakMemoryBytes);
  }
}
