package dev.candor.scheduler.nodes;

import org.jspecify.annotations.Nullable;

/**
 * What a job's topology asks at present.
 *
 * @param domain the value of the label that its running pods have settled, or null
 */
public record Locality(String label, Firmness firmness, @Nullable String domain) {
  /** How much it matters to be in one domain. */
  public enum Firmness {
    REQUIRED,
    /** It waits for that, unless no domain could hold it. */
    AWAITED,
    /** It has waited long enough, and takes as few domains as it can. */
    WELCOME
  }

  public @Nullable String domainOf(KnownNode node) {
    return node.node().spec().labels().get(label);
  }

  public boolean admits(KnownNode node) {
    return firmness != Firmness.REQUIRED
        || (domain == null ? domainOf(node) != null : domain.equals(domainOf(node)));
  }
}
