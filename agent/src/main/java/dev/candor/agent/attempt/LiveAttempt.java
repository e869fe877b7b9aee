package dev.candor.agent.attempt;

import dev.candor.agent.loop.Loop;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import org.jspecify.annotations.Nullable;

/** An attempt that is starting or running. The loop alone changes it. */
final class LiveAttempt {
  final Launch launch;

  /** The first reason to stop it. The launcher reads it too, to spare a needless start. */
  volatile @Nullable StopOrder stop;

  /** The least grace that any stop has allowed. */
  long graceMillis = Long.MAX_VALUE;

  Launcher.Start.@Nullable Begun begun;
  Loop.Timer timeLimit = Loop.Timer.NONE;
  @Nullable Long checkpointAt;

  private final long acceptedAt = System.currentTimeMillis();
  private @Nullable Long lastTouch;

  LiveAttempt(Launch launch) {
    this.launch = launch;
  }

  /** Looks at the checkpoint file, and says whether it has been touched since the last look. */
  boolean noticeCheckpoint() {
    Long touch = begun == null ? null : begun.scratch().checkpointAt().orElse(null);
    if (touch == null || touch.equals(lastTouch)) {
      return false;
    }
    lastTouch = touch;
    // A task can give a file any time, but it saved its work between its start and now.
    checkpointAt = Math.min(Math.max(touch, acceptedAt), System.currentTimeMillis());
    return true;
  }
}
