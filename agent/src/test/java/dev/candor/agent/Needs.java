package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** A test that needs more than any user has skips itself, but never in CI. */
final class Needs {
  private Needs() {}

  static void that(boolean present, String what) {
    if ("true".equals(System.getenv("CI"))) {
      assertThat(present).as("this test needs " + what).isTrue();
    }
    assumeTrue(present, "this test needs " + what);
  }
}
