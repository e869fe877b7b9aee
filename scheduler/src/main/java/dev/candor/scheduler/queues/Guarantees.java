package dev.candor.scheduler.queues;

import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Tally;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * What one side of the tree is guaranteed against another. A side is a leaf's line from where it
 * parts with the other's.
 *
 * <p>For each resource, the topmost queue of the side that names it speaks. So a leaf's guarantee
 * holds under parents that have none, and lends nothing to the leaf's siblings, as it would if the
 * parent took on the sum of its children's.
 */
public final class Guarantees {
  private Guarantees() {}

  /** Whether a guarantee that speaks for the side covers a task on top of what is planned. */
  public static boolean cover(List<Queue> side, Tally task) {
    for (int depth = 0; depth < side.size() && !side.getLast().isScavenger(); depth++) {
      if (side.get(depth).covers(task)) {
        return depth == 0 || !owed(side, Account::counted, task).isEmpty();
      }
    }
    return false;
  }

  /** The slots of the task's resources whose guarantee covers it on top of these uses. */
  public static BitSet owed(List<Queue> side, Function<Account, Tally> uses, Tally task) {
    BitSet owed = new BitSet();
    BitSet named = new BitSet();
    for (Queue queue : side) {
      Amounts guarantee = queue.guarantee();
      boolean covers = guarantee.size() > 0 && queue.covers(uses.apply(queue.account()), task, 1);
      for (int entry = 0; entry < guarantee.size(); entry++) {
        int slot = guarantee.slot(entry);
        if (covers && !named.get(slot) && task.get(slot) > 0) {
          owed.set(slot);
        }
        named.set(slot);
      }
    }
    return owed;
  }
}
