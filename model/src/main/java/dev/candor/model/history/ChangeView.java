package dev.candor.model.history;

import dev.candor.model.text.Coded;
import java.time.Instant;

/**
 * Who changed what.
 *
 * @param name of the job, node, token and so on; for a configuration its version
 * @param action what was done to it, such as "released"
 */
public record ChangeView(Instant at, String by, Subject subject, String name, String action) {
  /** The kind of thing that was changed. */
  public enum Subject implements Coded {
    JOB,
    NODE,
    WINDOW,
    TOKEN,
    CONFIGURATION,
    CLUSTER,
    POLICY
  }

  public static ChangeView of(long at, String by, Subject subject, Object name, String action) {
    return new ChangeView(Instant.ofEpochMilli(at), by, subject, name.toString(), action);
  }

  /** Such as "job 41 was released". */
  public String what() {
    return subject.code() + " " + name + " was " + action;
  }
}
