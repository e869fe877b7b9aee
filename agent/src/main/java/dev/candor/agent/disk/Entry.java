package dev.candor.agent.disk;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of the journal: where an attempt stands. Its last line is all that counts. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "state")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Entry.Accepted.class, name = "accepted"),
  @JsonSubTypes.Type(value = Entry.Result.class, name = "ended"),
  @JsonSubTypes.Type(value = Entry.Committed.class, name = "committed"),
  @JsonSubTypes.Type(value = Entry.Forgotten.class, name = "forgotten")
})
public sealed interface Entry {
  AttemptId id();

  /**
   * It may have started; the keeper knows. Times are the node's own.
   *
   * @param memoryBytes its request, or 0
   * @param cgroup where its cgroup is or would be, which the next agent could not work out
   */
  record Accepted(
      AttemptId id, String boot, long at, long memoryBytes, List<String> cgroup, boolean container)
      implements Entry {}

  /** It has ended, and what surrounded it may not be released yet. */
  record Result(
      AttemptId id,
      Outcome outcome,
      @Nullable String workdir,
      long endedAt,
      @Nullable Long checkpointAt,
      List<String> cgroup)
      implements Entry {}

  /**
   * The server has stored its result.
   *
   * @param bytes what its output and scratch folder take on disk; 0 only if it has neither
   */
  record Committed(AttemptId id, long at, long bytes) implements Entry {}

  /** Nothing of it is left. */
  record Forgotten(AttemptId id) implements Entry {}
}
