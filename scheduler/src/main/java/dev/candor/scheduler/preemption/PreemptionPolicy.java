package dev.candor.scheduler.preemption;

import dev.candor.model.config.Config;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.queues.QueueUser;
import java.time.Duration;
import java.util.BitSet;

/** One way to make room for one claimant: by stopping tasks, or by moving them. */
interface PreemptionPolicy {
  /** Judges a victim that the trial has not stopped, in the light of those that it has. */
  Ruling rule(Victim victim, Trial trial);

  /** False if no attempt of the user could be allowed, which spares a look at each. */
  boolean concerns(QueueUser queueUser);

  /** The nodes that the claimant may take. */
  BitSet scope(Demand demand);

  /** Whether the trial's victims as a whole may give way to this placement. */
  boolean accepts(Trial trial, Placement placement);

  /** When the victim will have run long enough to be one. Without that wait, rings never settle. */
  static long matureAt(Victim victim, Config config) {
    return victim.startedAt()
        + Math.max(Duration.ofSeconds(1).toMillis(), config.preemptionAfter().toMillis());
  }
}
