package dev.candor.scheduler;

import dev.candor.model.text.Message;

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
  private final transient Message explanation;

  Refusal(Kind kind, String message) {
    this(kind, Message.plain(message));
  }

  public Refusal(Kind kind, Message message) {
    this(kind, 0, "", message);
  }

  public Refusal(Kind kind, int job, String key, String cause) {
    this(kind, job, key, Message.plain(cause));
  }

  Refusal(Kind kind, int job, String key, Message cause) {
    super(null, null, false, false);
    this.explanation = key.isEmpty() ? cause : Message.join(key, ": ", cause);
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

  public Message explanation() {
    return explanation;
  }

  @Override
  public String getMessage() {
    return explanation.text();
  }
}
