package dev.candor.scheduler;

import static java.util.Objects.requireNonNull;

/** A command that the scheduler turned down. Nothing has changed. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What sort of answer the caller is owed. */
  public enum Kind {
    INVALID,
    FORBIDDEN,
    CONFLICT,
    UNKNOWN_DEPENDENCY,
    UNKNOWN_NODE
  }

  private final Kind kind;
  private final int job;
  private final String key;

  Refusal(Kind kind, String message) {
    this(kind, 0, "", message);
  }

  Refusal(Kind kind, int job, String key, String cause) {
    super(key.isEmpty() ? cause : key + ": " + cause, null, false, false);
    this.kind = kind;
    this.job = job;
    this.key = key;
  }

  public Kind kind() {
    return kind;
  }

  /** Of a submit, the index of the job at fault. */
  public int job() {
    return job;
  }

  /** Of a submit, that job's key at fault. */
  public String key() {
    return key;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
