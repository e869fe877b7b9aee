package dev.candor.agent.disk;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.candor.agent.process.Leader;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import org.jspecify.annotations.Nullable;

/** One line of the journal: where an attempt stands. Its last line is all that counts. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "state")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Entry.Accepted.class, name = "accepted"),
  @JsonSubTypes.Type(value = Entry.Started.class, name = "started"),
  @JsonSubTypes.Type(value = Entry.Result.class, name = "ended"),
  @JsonSubTypes.Type(value = Entry.Committed.class, name = "committed")
})
public sealed interface Entry {
  AttemptId id();

  /** It may have started. */
  record Accepted(AttemptId id) implements Entry {}

  /** It has started. */
  record Started(AttemptId id, Leader leader, String workdir) implements Entry {}

  /** It has ended. The times are this machine's, in milliseconds since 1970. */
  record Result(
      AttemptId id,
      Outcome outcome,
      @Nullable String workdir,
      long endedAt,
      @Nullable Long checkpointAt)
      implements Entry {}

  /** The server has stored its result. */
  record Committed(AttemptId id) implements Entry {}
}
