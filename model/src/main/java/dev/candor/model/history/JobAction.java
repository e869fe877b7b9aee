package dev.candor.model.history;

import dev.candor.model.text.Coded;
import java.time.Instant;

/** Something that a person did to a job after submitting it. */
public record JobAction(Instant at, Kind kind) {
  /** The commands that change a job. */
  public enum Kind implements Coded {
    HOLD,
    RELEASE,
    CANCEL,
    UPDATE
  }
}
