package dev.candor.agent.keeper;

import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.process.Exit;
import org.jspecify.annotations.Nullable;

/**
 * The facts of an attempt's end, which the agent puts into words.
 *
 * @param at in the node's time
 * @param folder where it ran, if it did
 * @param exit its leader's, if the keeper saw it
 * @param cause what ended it, unless it ended by itself or lack of memory came first
 * @param unmeasured why the counters could not be read
 * @param stderrTail empty after a clean exit
 */
public record Ending(
    String id,
    long at,
    @Nullable String folder,
    @Nullable Exit exit,
    @Nullable Cause cause,
    Counters counters,
    @Nullable String unmeasured,
    String stderrTail,
    long pausedMillis) {

  /** Of an attempt that no process tells of. */
  public static Ending of(String id, long at, Cause cause) {
    return new Ending(id, at, null, null, cause, Counters.NONE, null, "", 0);
  }

  KeeperMessage message() {
    KeeperMessage message =
        new KeeperMessage(KeeperMessage.Kind.ENDED)
            .with("id", id)
            .with("at", at)
            .with("folder", folder)
            .with("cpu", counters.cpuSeconds())
            .with("throttled", counters.throttledSeconds())
            .with("peak", counters.peakMemoryBytes())
            .with("memory_kills", counters.memoryKills())
            .with("reached_memory_limit", counters.reachedMemoryLimit())
            .with("refused_forks", counters.refusedForks())
            .with("unmeasured", unmeasured)
            .with("stderr", stderrTail)
            .with("paused", pausedMillis);
    if (exit != null) {
      message
          .with("code", exit.code())
          .with("signal", exit.signal())
          .with("leader_cpu", exit.cpuSeconds());
    }
    return cause == null ? message : cause.addTo(message);
  }

  public static Ending of(KeeperMessage message) {
    return new Ending(
        message.text("id"),
        message.number("at"),
        message.find("folder"),
        message.find(
            "leader_cpu",
            seconds ->
                new Exit(
                    message.find("code", Integer::valueOf),
                    message.find("signal", Integer::valueOf),
                    Double.parseDouble(seconds))),
        Cause.of(message),
        new Counters(
            message.find("cpu", Double::valueOf),
            message.find("throttled", Double::valueOf),
            message.find("peak", Long::valueOf),
            message.number("memory_kills"),
            message.flag("reached_memory_limit"),
            message.number("refused_forks")),
        message.find("unmeasured"),
        message.text("stderr"),
        message.number("paused"));
  }
}
