package dev.candor.scheduler.control;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Quantities;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.state.Cluster;
import dev.candor.scheduler.verdict.Judge;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Nodes joining, being lost, drained, resumed and removed. */
public final class NodeControl {
  private final Cluster cluster;

  private final JobControl jobs;
  private final Ends ends;
  private final NodeExclusions exclusions;
  private final Judge judge;

  NodeControl(Cluster cluster, JobControl jobs, Ends ends, NodeExclusions exclusions, Judge judge) {
    this.judge = judge;
    this.jobs = jobs;
    this.ends = ends;
    this.exclusions = exclusions;
    this.cluster = cluster;
  }

  public void connected(NodeSpec offered) {
    NodeSpec spec =
        new NodeSpec(
            offered.name(),
            offered.resources().withoutZeros(),
            offered.labels(),
            offered.address(),
            offered.abilities(),
            offered.taints());
    KnownNode known = cluster.nodes().find(spec.name()).orElse(null);
    if (known == null) {
      cluster.put(
          new Node(
              spec,
              true,
              false,
              null,
              null,
              cluster.now(),
              "joined with " + Quantities.words(spec.resources())));
      return;
    }
    Node old = known.node();
    boolean same = old.spec().equals(spec);
    if (!same) {
      lapseClaimsOn(known);
    }
    if (!same || !old.connected()) {
      cluster.put(
          old.withAgent(
              spec,
              true,
              old.fault(),
              cluster.now(),
              same
                  ? "came back"
                  : (old.connected() && spec.abilities().runsPods()
                          ? "changed, and offers "
                          : "joined again with ")
                      + Quantities.words(spec.resources())));
    }
  }

  public void lost(KnownNode known, String message) {
    Node old = known.node();
    if (old.connected()) {
      cluster.put(old.withAgent(old.spec(), false, old.fault(), cluster.now(), message));
      Outcome outcome =
          Outcome.of(Termination.NODE_LOST, "node " + known.name() + " was lost: " + message);

      List.copyOf(cluster.attempts().on(known))
          .forEach(attempt -> ends.ended(attempt, outcome, cluster.now()));
    }
  }

  public void setFault(KnownNode known, @Nullable String fault) {
    Node old = known.node();
    if (!Objects.equals(old.fault(), fault)) {
      cluster.put(
          old.withAgent(
              old.spec(),
              old.connected(),
              fault,
              cluster.now(),
              Node.OUTDATED.equals(fault)
                  ? Node.OUTDATED
                  : (old.spec().abilities().runsPods() ? "Kubernetes" : "its agent")
                      + (fault == null
                          ? " put it back in service"
                          : " took it out of service: " + fault)));
      judge.faultChanged(known);
    }
  }

  /** A second drain replaces the deadline of the first, and its reason if it gives one. */
  public void drain(
      KnownNode known, @Nullable Duration within, @Nullable String reason, String by) {
    Node old = known.node();
    Long deadline = within == null ? null : cluster.now() + within.toMillis();
    String kept = reason == null ? old.drainReason() : reason;
    if (!old.drained()
        || !Objects.equals(old.drainDeadline(), deadline)
        || !Objects.equals(old.drainReason(), kept)) {
      cluster.put(
          old.withDrain(
              deadline,
              kept,
              cluster.now(),
              "drained by "
                  + by
                  + (within == null
                      ? ""
                      : ", with a deadline of " + Durations.format(within.toMillis()))
                  + (kept == null ? "" : ": " + kept)));
    }
  }

  public void resume(KnownNode known, String by) {
    judge.repaired(known);
    Node old = known.node();
    if (old.drained() || old.suspension() != null) {
      cluster.put(old.resumed(cluster.now(), "resumed by " + by));
      judge.forget(known);
    }
  }

  /** For a node that runs nothing. */
  public void remove(KnownNode known, String by) {
    lapseClaimsOn(known);
    cluster.nodes().remove(known);
    cluster.attempts().forget(known);
    judge.forget(known);
    cluster.emit(new Event.NodeRemoved(cluster.now(), known.name(), by));
    // The removed node may have been the last that a job had not passed over.
    for (ActiveJob job :
        cluster.jobs().all().stream().filter(job -> !job.passedOver().isEmpty()).toList()) {
      if (!job.hasEnded()) {
        exclusions.failStranded(job);
        jobs.review(job);
      }
    }
  }

  /** Stops what is left on the nodes whose deadline has come, and returns the next deadline. */
  public long enforceDeadlines() {
    long next = ActiveAttempt.NEVER;
    for (KnownNode known : cluster.nodes().withDeadline()) {
      long deadline = requireNonNull(known.node().drainDeadline());
      Collection<ActiveAttempt> left = cluster.attempts().on(known);
      if (deadline <= cluster.now()) {
        Stop stop =
            new Stop(
                Termination.DRAINED,
                "node " + known.name() + " was being drained, and the deadline passed",
                null);
        left.forEach(attempt -> jobs.stop(attempt, stop));
      } else if (!left.isEmpty()) {
        next = Math.min(next, deadline);
      }
    }
    return next;
  }

  private void lapseClaimsOn(KnownNode node) {
    List.copyOf(cluster.claims().on(node)).forEach(cluster::lapse);
  }
}
