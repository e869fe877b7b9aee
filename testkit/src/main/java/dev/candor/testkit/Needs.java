package dev.candor.testkit;

import org.opentest4j.TestAbortedException;

/** A test that needs more than any user has skips itself, but never in CI. */
public final class Needs {
  private Needs() {}

  public static void that(boolean present, String what) {
    if (!present) {
      String message = "this test needs " + what;
      throw "true".equals(System.getenv("CI"))
          ? new IllegalStateException(message)
          : new TestAbortedException(message);
    }
  }
}
