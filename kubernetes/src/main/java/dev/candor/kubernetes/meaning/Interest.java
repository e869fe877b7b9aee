package dev.candor.kubernetes.meaning;

/** Something that one pod's rules make worth knowing about every other pod. */
public sealed interface Interest permits AffinityTarget, AntiAffinityTarget {
  /** Whether it makes a difference to that pod. */
  boolean concerns(Subject pod);

  String mark();
}
