package dev.candor.model.attempt;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended. The exit code or signal stands beside the termination whatever that is.
 *
 * @param message one sentence for the user; for a stop that was ordered, the order's
 * @param stderrTail the end of its stderr, if the end was the task's own fault
 * @param missing of a failed launch, what the node lacks that another may have
 */
public record Outcome(
    Termination termination,
    @Nullable Integer exitCode,
    @Nullable Integer signal,
    String message,
    Usage usage,
    @Nullable String stderrTail,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Missing missing) {

  /** On a node that had all that the task needs. */
  public Outcome(
      Termination termination,
      @Nullable Integer exitCode,
      @Nullable Integer signal,
      String message,
      Usage usage,
      @Nullable String stderrTail) {
    this(termination, exitCode, signal, message, usage, stderrTail, null);
  }

  public static Outcome passedOver(Missing missing, String message) {
    return new Outcome(
        Termination.LAUNCH_FAILED, null, null, message, Usage.UNMEASURED, null, missing);
  }

  /** An end of which no process told. */
  public static Outcome of(Termination termination, String message) {
    return new Outcome(termination, null, null, message, Usage.UNMEASURED, null);
  }

  public Outcome withUsage(Usage measured) {
    return new Outcome(termination, exitCode, signal, message, measured, stderrTail, missing);
  }
}
