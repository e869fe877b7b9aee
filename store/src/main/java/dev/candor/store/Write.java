package dev.candor.store;

import dev.candor.model.api.ConfigView;
import dev.candor.model.attempt.AttemptId;

/** A change that the server makes itself, and commits together with the scheduler's events. */
public sealed interface Write {
  /** Adds a version of the configuration. */
  record ConfigApplied(ConfigView config) implements Write {}

  /** Adds a token, or replaces the one with its id. */
  record TokenSaved(StoredToken token) implements Write {}

  /** Deletes a token. */
  record TokenRevoked(String id) implements Write {}

  /** Remembers a submit under its idempotency key. */
  record Submitted(Submission submission) implements Write {}

  /** Binds a node's name to the hash of an agent's identity. */
  record NodeBound(String name, String identityHash) implements Write {}

  /** Notes the folder that an attempt runs in. */
  record WorkdirReported(AttemptId attempt, String workdir) implements Write {}
}
