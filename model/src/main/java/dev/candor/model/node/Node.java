package dev.candor.model.node;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A known node. Being drained outlasts being down: a drained node that returns takes no tasks.
 *
 * @param drainDeadline when a drain ends the attempts that are left
 * @param fault why its agent has taken it out of service, which counts as draining
 * @param drainReason as the admin gave it
 * @param suspension which also counts as draining
 * @param changedAt when any of this last changed
 * @param message what that change was
 * @param downCause the message with which it went down, if a later change has replaced that
 */
public record Node(
    NodeSpec spec,
    boolean connected,
    boolean drained,
    @Nullable Long drainDeadline,
    @Nullable String fault,
    long changedAt,
    String message,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String drainReason,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Suspension suspension,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String downCause) {
  /**
   * The fault of a node that Kubernetes was told to give no pods, which says nothing of its
   * machine.
   */
  public static final String CORDONED = "cordoned";

  /** The fault of an agent that is too old for new tasks, which says nothing of its machine. */
  public static final String OUTDATED =
      "its agent is older than the server, so it keeps its tasks and gets no new ones; upgrade it";

  /** With no reason for a drain, and not suspended. */
  public Node(
      NodeSpec spec,
      boolean connected,
      boolean drained,
      @Nullable Long drainDeadline,
      @Nullable String fault,
      long changedAt,
      String message) {
    this(spec, connected, drained, drainDeadline, fault, changedAt, message, null, null, null);
  }

  public Node withAgent(
      NodeSpec offered, boolean there, @Nullable String itsFault, long at, String change) {
    return new Node(
        offered,
        there,
        drained,
        drainDeadline,
        itsFault,
        at,
        change,
        drainReason,
        suspension,
        there ? null : whyDown());
  }

  public Node withDrain(@Nullable Long deadline, @Nullable String reason, long at, String change) {
    return new Node(
        spec, connected, true, deadline, fault, at, change, reason, suspension, whyDown());
  }

  public Node withSuspension(@Nullable Suspension next, long at, String change) {
    return new Node(
        spec, connected, drained, drainDeadline, fault, at, change, drainReason, next, whyDown());
  }

  /** Neither drained nor suspended. */
  public Node resumed(long at, String change) {
    return new Node(spec, connected, false, null, fault, at, change, null, null, whyDown());
  }

  private @Nullable String whyDown() {
    return connected ? null : Objects.requireNonNullElse(downCause, message);
  }

  /** Its last change, and why it is down if that change does not say. */
  public String summary() {
    return downCause == null ? message : message + "; it is still down: " + downCause;
  }

  /** Whether only a suspension that will end keeps it out of service. */
  public boolean returnsByItself() {
    return connected
        && !drained
        && fault == null
        && suspension != null
        && suspension.until() != null;
  }

  /** Why it is out of service, though no admin took it out. */
  public @Nullable String ailment() {
    return fault != null || suspension == null ? fault : suspension.evidence();
  }

  public NodeState state() {
    if (!connected) {
      return NodeState.DOWN;
    }
    return drained || ailment() != null ? NodeState.DRAINING : NodeState.UP;
  }
}
