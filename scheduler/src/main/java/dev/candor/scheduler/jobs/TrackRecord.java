package dev.candor.scheduler.jobs;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** How the attempts of one group of a job have fared since the server began, in a few numbers. */
public final class TrackRecord {
  /** No verdict needs more. */
  private static final int MOST_NODES = 3;

  private final Set<String> succeededOn = new LinkedHashSet<>(2);
  private final Set<String> failedOn = new LinkedHashSet<>(2);
  private final Set<String> failingOn = new HashSet<>(2);
  private long widespreadAt = Long.MIN_VALUE;
  private long successes;
  private long failures;
  private long ownFailures;
  private int blamedRun;

  // The longest run, and the longest on any other node than that one's.
  private String longestOn = "";
  private long longest;
  private long runnerUp;

  public void noteRun(String node, long millis) {
    if (node.equals(longestOn)) {
      longest = Math.max(longest, millis);
    } else if (millis > longest) {
      runnerUp = longest;
      longest = millis;
      longestOn = node;
    } else {
      runnerUp = Math.max(runnerUp, millis);
    }
  }

  public void noteSuccess(String node) {
    successes++;
    failingOn.remove(node);
    if (succeededOn.size() < MOST_NODES) {
      succeededOn.add(node);
    }
  }

  /** The group can use so many nodes. */
  public void noteFailure(String node, long at, int nodes) {
    failures++;
    failingOn.add(node);
    if (failingOn.size() > 1 && 2 * (failingOn.size() - 1) > nodes - 1) {
      widespreadAt = at;
      failingOn.clear();
    }

    if (failedOn.size() < MOST_NODES) {
      failedOn.add(node);
    }
  }

  /** A failure turns out to be the node's. */
  public void withdrawFailure(String node) {
    failures--;
    failedOn.remove(node);
  }

  /** A failure was followed by a good run on the same node. */
  public void noteOwnFailure() {
    ownFailures++;
  }

  /** Of a gang, the number of the last attempt that a node's fault has ended. */
  public int blamedRun() {
    return blamedRun;
  }

  public void setBlamedRun(int attempt) {
    blamedRun = attempt;
  }

  /** When it last came to have failed on most of its nodes, with no later success there. */
  public long widespreadAt() {
    return widespreadAt;
  }

  public long successes() {
    return successes;
  }

  public long failures() {
    return failures;
  }

  /** How often its tasks fail on a node that is known to suit them. */
  public double ownFailureRate() {
    return ownFailures / (ownFailures + successes + 1.0);
  }

  public boolean hasSucceededOff(String node) {
    return succeededOn.size() > (succeededOn.contains(node) ? 1 : 0);
  }

  public long longestOff(String node) {
    return node.equals(longestOn) ? runnerUp : longest;
  }

  /** Three nodes or more, and no success anywhere. */
  public boolean failsEverywhere() {
    return successes == 0 && failedOn.size() >= MOST_NODES;
  }
}
