package dev.candor.model.attempt;

import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended. The exit code or signal stands beside the termination whatever that is.
 *
 * @param message one sentence for the user; for a stop that was ordered, the order's
 * @param stderrTail the end of its stderr, if the end was the task's own fault
 */
public record Outcome(
    Termination termination,
    @Nullable Integer exitCode,
    @Nullable Integer signal,
    String message,
    Usage usage,
    @Nullable String stderrTail) {

  /** An end of which no process told. */
  public static Outcome of(Termination termination, String message) {
    return new Outcome(termination, null, null, message, Usage.UNMEASURED, null);
  }

  public Outcome withUsage(Usage measured) {
    return new Outcome(termination, exitCode, signal, message, measured, stderrTail);
  }
}
