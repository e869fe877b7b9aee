package dev.candor.model.job;

import dev.candor.model.text.Coded;
import java.util.List;

/** Why a job waits. It has exactly one reason: the first of these that holds. */
public enum WaitReason implements Coded {
  HELD(Lack.NOTHING, Trait.OWN, Trait.NOT_READY, Trait.STEADY_MESSAGE),
  DEPENDENCY(Lack.NOTHING, Trait.OWN, Trait.NOT_READY, Trait.OUTLASTS_IDLENESS),
  /** Its {@code not_before} lies ahead. */
  NOT_YET(Lack.NOTHING, Trait.OWN, Trait.NOT_READY),
  RETRY_BACKOFF(Lack.NOTHING, Trait.OWN, Trait.NOT_READY),
  /** Too few pods of its gang are there. */
  GANG_INCOMPLETE(
      Lack.NOTHING, Trait.OWN, Trait.NOT_READY, Trait.STEADY_MESSAGE, Trait.UNFORESEEABLE),
  /** Its pod has a scheduling gate. */
  GATED(Lack.NOTHING, Trait.STEADY_MESSAGE, Trait.UNFORESEEABLE),
  /** Its pod has a hard constraint that Candor cannot judge. */
  UNSUPPORTED(Lack.NOTHING, Trait.STEADY_MESSAGE),
  /** A claim that its pod mounts is not bound to a volume. */
  VOLUMES(Lack.NOTHING, Trait.STEADY_MESSAGE, Trait.UNFORESEEABLE),
  /** A claim of its pod's for devices, or their class, is missing. */
  DEVICES(Lack.NOTHING, Trait.STEADY_MESSAGE, Trait.UNFORESEEABLE),
  NO_MATCHING_NODE(
      Lack.KIND_OF_NODE, Trait.STEADY_MESSAGE, Trait.MORE_NODES_HELP, Trait.OUTLASTS_IDLENESS),
  PREEMPTION(Lack.ROOM, Trait.OWN),
  DEFRAGMENTATION(Lack.ROOM, Trait.OWN),
  JOB_LIMIT(Lack.NOTHING),
  /** It runs as many tasks as have been proved to work. */
  RAMPING(Lack.NOTHING),
  /** Its time limit does not fit in what is left of a budget. */
  BUDGET(Lack.BUDGET),
  QUEUE_LIMIT(Lack.QUEUE_LIMIT, Trait.OUTLASTS_IDLENESS),
  USER_LIMIT(Lack.USER_LIMIT, Trait.OUTLASTS_IDLENESS),
  NODES_UNAVAILABLE(
      Lack.NODES_IN_SERVICE, Trait.STEADY_MESSAGE, Trait.MORE_NODES_HELP, Trait.OUTLASTS_IDLENESS),
  /** It would run into a window on nodes that would do. */
  WINDOW(Lack.NODES_SET_ASIDE, Trait.MORE_NODES_HELP),
  /** Where other tasks are rules out the nodes that would do. */
  CONSTRAINTS(Lack.NOTHING, Trait.MORE_NODES_HELP),
  RESERVED(Lack.ROOM, Trait.MORE_NODES_HELP),
  FRAGMENTATION(Lack.ROOM, Trait.MORE_NODES_HELP),
  RESOURCES(Lack.ROOM, Trait.MORE_NODES_HELP),
  /** Never a present reason: it takes the time during which no server ran. */
  SCHEDULER_DOWN(Lack.SERVER);

  /** What the cluster fails to give a job that waits so. */
  public enum Lack {
    ROOM,
    KIND_OF_NODE,
    QUEUE_LIMIT,
    USER_LIMIT,
    BUDGET,
    NODES_IN_SERVICE,
    NODES_SET_ASIDE,
    SERVER,
    /** The job waits by its own doing. */
    NOTHING
  }

  /** What holds of some reasons. */
  public enum Trait {
    /** It follows from the job's own state, and not from what it asks for. */
    OWN,
    /** The job has no place in line meanwhile. */
    NOT_READY,
    /** Its message has no number that moves by itself. */
    STEADY_MESSAGE,
    /** Only a pod's owner or a controller ends it, so there is no forecast. */
    UNFORESEEABLE,
    MORE_NODES_HELP,
    /** Where nothing runs, time alone does not end it. */
    OUTLASTS_IDLENESS
  }

  private final Lack lack;

  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<Trait> traits;

  WaitReason(Lack lack, Trait... traits) {
    this.lack = lack;
    this.traits = List.of(traits);
  }

  public Lack lack() {
    return lack;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
