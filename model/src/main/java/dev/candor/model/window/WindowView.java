package dev.candor.model.window;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.text.Coded;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Nodes that are set aside for a period.
 *
 * @param until exclusive
 * @param users who may run there meanwhile; empty for maintenance
 * @param warnings about names that match nobody, in the answer to adding it
 * @param cluster given by a federation's router only
 */
public record WindowView(
    String id,
    State state,
    List<String> nodes,
    Instant from,
    Instant until,
    List<String> users,
    @Nullable String reason,
    String by,
    Instant addedAt,
    @Nullable Instant removedAt,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> warnings,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cluster) {

  /** Where it stands at the moment of the answer. */
  public enum State implements Coded {
    COMING,
    OPEN,
    ENDED,
    REMOVED
  }

  public static WindowView of(Window window, long now) {
    return of(window, now, List.of());
  }

  public static WindowView of(Window window, long now, List<String> warnings) {
    Long removedAt = window.removedAt();
    return new WindowView(
        window.id(),
        state(window, now),
        window.nodes(),
        Instant.ofEpochMilli(window.from()),
        Instant.ofEpochMilli(window.until()),
        window.users(),
        window.reason(),
        window.by(),
        Instant.ofEpochMilli(window.addedAt()),
        removedAt == null ? null : Instant.ofEpochMilli(removedAt),
        warnings.isEmpty() ? null : warnings,
        null);
  }

  private static State state(Window window, long now) {
    if (now >= window.end()) {
      return window.removedAt() == null ? State.ENDED : State.REMOVED;
    }
    return now < window.from() ? State.COMING : State.OPEN;
  }
}
