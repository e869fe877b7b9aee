package dev.candor.model.protocol;

import dev.candor.model.text.Coded;

/** The two streams of a task, which are kept apart. */
public enum OutputStreamName implements Coded {
  STDOUT,
  STDERR
}
