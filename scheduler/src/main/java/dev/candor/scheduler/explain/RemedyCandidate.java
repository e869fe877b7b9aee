package dev.candor.scheduler.explain;

import dev.candor.model.node.Node;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that might start a waiting job sooner. It is no remedy until a copy has proved it. */
public sealed interface RemedyCandidate {
  /** A time limit short enough to end before a reservation or a window, or to fit in a budget. */
  record Shorten(Duration timeLimit) implements RemedyCandidate {}

  /** Less of one resource, for the named group or, with null, for the job's only one. */
  record Shrink(@Nullable String group, String resource, long amount) implements RemedyCandidate {}

  /** Another leaf. */
  record Requeue(String queue) implements RemedyCandidate {}

  /** No node selector. */
  record AnyNode() implements RemedyCandidate {}

  /** Releasing these held jobs: the job itself, or ones that it depends on. */
  record Release(List<Long> jobs, boolean needsAdmin) implements RemedyCandidate {}

  /** Putting these nodes back in service. */
  record Restore(List<Node> nodes) implements RemedyCandidate {}
}
