package dev.candor.scheduler.backlog;

import dev.candor.model.config.QueueOrder;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.room.Tally;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The shapes of one leaf. Most leaves of a full cluster have no limit, and no right that lets their
 * jobs pass or stop others. Their shapes share cohorts, and any other leaf is <i>apart</i>.
 */
final class LeafBacklog {
  /** Each change moves all of its shapes, so a leaf at the edge of its guarantee stays apart. */
  private static final int LOOKS_BEFORE_REJOINING = 32;

  private final Queue leaf;
  private final Set<Shape> shapes = new LinkedHashSet<>();
  private int looksLeftApart;

  // Bounds, which do not shrink when a shape leaves.
  private int highestPriority = Integer.MIN_VALUE;

  /** For each set of resources that is asked for, the least of each. */
  private final Map<BitSet, Tally> least = new HashMap<>();

  /** Those that the bounds are yet to take in. Amid a command, an ask may have no charge. */
  private final List<Shape> unmeasured = new ArrayList<>();

  private boolean hasStaleBounds;

  LeafBacklog(Queue leaf) {
    this.leaf = leaf;
  }

  Set<Shape> shapes() {
    return shapes;
  }

  boolean isApart() {
    return looksLeftApart > 0;
  }

  /** To be called before the job joins the shape. */
  void expect(ActiveJob job, Shape shape) {
    highestPriority = Math.max(highestPriority, job.priority());
    if (shape.isEmpty()) {
      shapes.add(shape);
      unmeasured.add(shape);
    }
  }

  /** What an ask is charged depends on the nodes. */
  void forgetBounds() {
    hasStaleBounds = true;
  }

  /** Returns whether it has been set apart, or has ceased to be. */
  boolean review(boolean priorityPreempts) {
    measure();
    boolean wasApart = isApart();
    looksLeftApart =
        differs(priorityPreempts) ? LOOKS_BEFORE_REJOINING : Math.max(0, looksLeftApart - 1);
    return isApart() != wasApart;
  }

  private void measure() {
    if (hasStaleBounds) {
      least.clear();
    }
    for (Shape shape : hasStaleBounds ? shapes : unmeasured) {
      for (Ask ask : shape.isEmpty() ? List.<Ask>of() : shape.key().asks()) {
        least.merge(ask.total().slots(), ask.total(), Tally::least);
      }
    }
    unmeasured.clear();
    hasStaleBounds = false;
  }

  private boolean differs(boolean priorityPreempts) {
    if (leaf.isScavenger()
        || leaf.terms().order() == QueueOrder.FIFO
        || (priorityPreempts && leaf.runsAnyBelow(highestPriority))) {
      return true;
    }
    for (Queue queue : leaf.line()) {
      if (queue.account().isLimited() || queue.account().budget() != null) {
        return true;
      }
    }
    for (Tally task : least.values()) {
      if (leaf.isCovered(task)) {
        return true;
      }
    }
    return false;
  }
}
