package dev.candor.agent.check;

import java.util.Optional;

/** One question about the node. */
public interface Check {
  /** Whether there is anything to ask. It is quick. A check that has failed is asked regardless. */
  boolean applies();

  /** Why the node is unfit, in words that are safe to log. It keeps its own time limit. */
  Optional<String> run() throws InterruptedException;
}
