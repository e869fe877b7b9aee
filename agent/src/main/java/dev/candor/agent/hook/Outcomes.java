package dev.candor.agent.hook;

import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.keeper.Cause;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.process.Exit;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Words;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/** Puts each kind of end into words. */
final class Outcomes {
  private Outcomes() {}

  /** A stop that reached the task while it still ran is the cause, however the task took it. */
  static Outcome of(Ending ending) {
    Cause cause = ending.cause();
    Exit exit = Objects.requireNonNullElse(ending.exit(), new Exit(null, null, 0));
    if (cause != null) {
      // Codes that mean nothing come from a damaged record.
      Optional<Missing> missing =
          Optional.ofNullable(cause.missing()).flatMap(code -> Coded.find(Missing.class, code));
      if (missing.isPresent()) {
        return Outcome.passedOver(missing.get(), Words.printable(cause.message()));
      }
      Termination termination =
          Coded.find(Termination.class, cause.termination()).orElse(Termination.NODE_LOST);
      return termination == Termination.LAUNCH_FAILED
          ? Outcome.of(termination, Words.printable(cause.message()))
          : of(exit, termination, cause.message());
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
    return new Outcome(termination, exit.code(), exit.signal(), message, Usage.UNMEASURED, null);
  }

  static Outcome outOfMemory(
      Outcome outcome, Entry.Accepted attempt, Counters counters, boolean atOwnLimit) {
    Long peak = counters.peakMemoryBytes();
    long limit = attempt.memoryBytes();
    StringJoiner amounts = new StringJoiner(" of ", ": ", "").setEmptyValue("");
    if (peak != null) {
      amounts.add("peak " + Quantities.format(Resources.MEMORY, peak));
    }
    if (limit > 0) {
      amounts.add((peak == null ? "limit " : "") + Quantities.format(Resources.MEMORY, limit));
    }
    return reworded(
        outcome,
        Termination.OUT_OF_MEMORY,
        (atOwnLimit
                ? (limit > 0
                    ? "killed at its memory limit"
                    : "killed for using all the memory that the node offers (it asked for none)")
                : "killed when the node ran out of memory, not at a limit of its own")
            + amounts);
  }

  static Outcome reworded(Outcome outcome, Termination termination, String message) {
    return new Outcome(
        termination,
        outcome.exitCode(),
        outcome.signal(),
        message,
        outcome.usage(),
        outcome.stderrTail());
  }
}
