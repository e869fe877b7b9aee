package dev.candor.model.step;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step, in its job's history.
 *
 * @param user who opened it
 * @param command null for all but the job's owner and admins
 * @param endedAt null while it runs, and if its server went away first
 * @param message why it never began or was cut short, if so
 */
public record StepView(
    String id,
    int task,
    int attempt,
    String node,
    String user,
    StepMessage.Kind kind,
    @Nullable List<String> command,
    boolean terminal,
    @Nullable Integer port,
    Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable Integer exitCode,
    @Nullable Integer signal,
    @Nullable String message) {
  public StepView ended(@Nullable Instant at, StepMessage.Ended end) {
    return new StepView(
        id,
        task,
        attempt,
        node,
        user,
        kind,
        command,
        terminal,
        port,
        startedAt,
        at,
        end.exitCode(),
        end.signal(),
        end.message());
  }

  /** The message of a step that never began may name its program. */
  public StepView forOthers() {
    return new StepView(
        id,
        task,
        attempt,
        node,
        user,
        kind,
        null,
        terminal,
        null,
        startedAt,
        endedAt,
        exitCode,
        signal,
        endedAt == null ? message : null);
  }
}
