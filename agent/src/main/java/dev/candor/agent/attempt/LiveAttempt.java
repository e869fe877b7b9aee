package dev.candor.agent.attempt;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.disk.Entry;
import dev.candor.agent.hook.AttemptSetup;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.KeeperMessage;
import dev.candor.agent.keeper.Progress;
import dev.candor.agent.keeper.Start;
import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.loop.Loop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.text.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An attempt between its order and its outcome. The loop alone touches it. */
final class LiveAttempt {
  final Entry.Accepted accepted;
  Stage stage;

  /** Held until the keeper has confirmed it. */
  @Nullable Start start;

  /** The first reason to stop it. */
  @Nullable Cause stop;

  /** The least grace that any stop has allowed. */
  long longestGraceMillis = Long.MAX_VALUE;

  boolean wasSent;
  boolean switchesAccount;
  @Nullable String workdir;
  @Nullable Long checkpointAt;
  Usage usage = Usage.UNMEASURED;
  Progress progress = new Progress(null, 0, null, true);

  /** The latest that the server has given, if that may differ from its launch's. */
  Start.@Nullable TimeLimit timeLimit;

  /** What waits for it to run or to end. */
  final List<Runnable> onceSettled = new ArrayList<>();

  Loop.Timer firstLook = Loop.Timer.NONE;

  /** When the node last came back from being cut off, which may have paused it. */
  @Nullable Long resumedAt;

  private @Nullable Long lastTouch;
  private long lastLook;

  /** Who is to act next. */
  enum Stage {
    PREPARING,
    /** The keeper, which may not know of it yet. */
    KEPT,
    CONCLUDING
  }

  LiveAttempt(Entry.Accepted accepted, Stage stage) {
    this.accepted = accepted;
    this.stage = stage;
  }

  AttemptId id() {
    return accepted.id();
  }

  /** Looks at the checkpoint file, and says whether it has been touched since the last look. */
  boolean noticeCheckpoint(AttemptSetup hooks, EventLoop loop) {
    long since = Math.max(lastLook, accepted.at());
    lastLook = loop.millis();
    Long touch = hooks.checkpointAt(id()).orElse(null);
    if (touch == null || touch.equals(lastTouch)) {
      return false;
    }
    lastTouch = touch;
    // A file can have any time, and the clock may have been set, but it was touched since then.
    long age = loop.wallMillis() - touch;
    checkpointAt = Math.min(Math.max(lastLook - age, since), lastLook);
    return true;
  }

  /** Says whether there is anything new to tell of it. */
  boolean observe(AttemptSetup hooks, EventLoop loop) {
    if (stage != Stage.KEPT || workdir == null) {
      return false;
    }
    Usage before = usage;
    usage = withProgress(withoutPause(hooks.measure(accepted), loop.millis()));
    boolean saved = noticeCheckpoint(hooks, loop);
    return saved || !usage.equals(before);
  }

  /** A task that was frozen has not left its GPUs idle. */
  private Usage withoutPause(Usage measured, long now) {
    Double idle = measured.gpuIdleSeconds();
    return idle == null || resumedAt == null
        ? measured
        : measured.withGpus(
            measured.gpuSeconds(),
            measured.peakGpuMemoryBytes(),
            Math.min(idle, Durations.seconds(now - resumedAt)));
  }

  /** The keeper watches all the time, so it knows the pauses, and the peak up to its last word. */
  Usage withProgress(Usage measured) {
    Long peak =
        Stream.of(usage.peakMemoryBytes(), measured.peakMemoryBytes(), progress.peakMemoryBytes())
            .filter(Objects::nonNull)
            .max(Long::compare)
            .orElse(null);
    return new Usage(
            measured.cpuSeconds(), peak, measured.memoryBytes(), measured.throttledSeconds())
        .withPaused(progress.pausedMillis())
        .withGpus(measured.gpuSeconds(), measured.peakGpuMemoryBytes(), measured.gpuIdleSeconds());
  }

  void settled() {
    List<Runnable> waiting = List.copyOf(onceSettled);
    onceSettled.clear();
    waiting.forEach(Runnable::run);
  }

  boolean isRunning() {
    return stage == Stage.KEPT && workdir != null;
  }

  KeeperMessage stopMessage() {
    return requireNonNull(stop)
        .addTo(
            new KeeperMessage(KeeperMessage.Kind.STOP)
                .with("id", id())
                .with("longest_grace", longestGraceMillis));
  }
}
