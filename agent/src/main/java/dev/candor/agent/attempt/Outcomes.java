package dev.candor.agent.attempt;

import dev.candor.agent.disk.Causes;
import dev.candor.agent.process.Exit;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts each kind of end into words. */
final class Outcomes {
  private Outcomes() {}

  /**
   * The stop, if one reached the task while it still ran, is the cause however the task took it.
   */
  static Outcome of(Exit exit, @Nullable StopOrder stop) {
    if (stop != null) {
      return of(exit, stop.termination(), stop.message());
    }
    if (exit.signal() != null) {
      return of(
          exit,
          Termination.SIGNALED,
          "killed by " + Exit.signalName(exit.signal()) + ", which Candor did not send");
    }
    return of(
        exit,
        Objects.equals(exit.code(), 0) ? Termination.SUCCEEDED : Termination.FAILED,
        "exited with code " + exit.code());
  }

  private static Outcome of(Exit exit, Termination termination, String message) {
    return new Outcome(
        termination,
        exit.code(),
        exit.signal(),
        message,
        new Usage(exit.cpuSeconds(), null, null, null),
        null);
  }

  static Outcome unstarted(StopOrder stop) {
    return Outcome.of(stop.termination(), stop.message());
  }

  static Outcome unwritable(IOException failure) {
    return Outcome.of(
        Termination.LAUNCH_FAILED, "the agent cannot write its files: " + Causes.of(failure));
  }
}
