package dev.candor.scheduler.state;

import dev.candor.model.config.QueueTerms;
import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Requirement;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobOptions;
import dev.candor.model.node.TaskRuntime;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.PassedOver;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Locality;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what a job, its queue and its past say about where its tasks may go. */
final class DemandKeys {
  private DemandKeys() {}

  static Demand.Key of(
      ActiveJob job,
      int index,
      PodInventory inventory,
      List<ActiveWindow> windows,
      @Nullable Locality locality) {
    QueueTerms terms = job.leaf().terms();
    JobOptions options = job.spec().options();
    GroupSpec group = job.spec().groups().get(index);
    TaskRuntime runtime = inventory.runtimeOf(job.lifecycle(), group);
    boolean wholeNodes = terms.wholeNodes() || options.exclusive();
    boolean apart = options.onePerNode() && !wholeNodes && job.spec().taskCount() > 1;
    // A gang is seated at once, so it needs no mark of its own, and like gangs share a demand.
    boolean asOne = job.lifecycle().stopsAsOne();
    return new Demand.Key(
        runtime == TaskRuntime.POD && job.lifecycle().ownsTasks()
            ? PodInventory.asPod(group.resources())
            : group.resources(),
        group.nodeSelector(),
        terms.pool(),
        // What cannot be preempted could never give a borrowed node back.
        terms.pool() == null || terms.preemptible(),
        wholeNodes,
        apart && asOne,
        runtime,
        wholeNodes ? job.queueUser().ceiling() : Resources.NONE,
        inventory
            .constraintsOf(group)
            .and(
                nodeRules(options),
                apart && !asOne
                    ? List.of(
                        NeighbourRule.apart("one_per_node", NeighbourRule.NODE, "job " + job.id()))
                    : List.of()),
        job.lifecycle().isPlaceholder(index),
        passedOver(job, index, true),
        passedOver(job, index, false),
        windows,
        locality);
  }

  private static Set<String> passedOver(ActiveJob job, int group, boolean forGood) {
    return job.passedOver().isEmpty()
        ? Set.of()
        : job.passedOver().stream()
            .filter(pass -> pass.group() == group && (pass.until() == null) == forGood)
            .map(PassedOver::node)
            .collect(Collectors.toSet());
  }

  private static List<NodeRule> nodeRules(JobOptions options) {
    List<NodeRule> rules = new ArrayList<>(0);
    if (options.onlyNodes() != null) {
      rules.add(NodeRule.byName(Requirement.Operator.IN, options.onlyNodes()));
    }
    if (options.avoidNodes() != null) {
      rules.add(NodeRule.byName(Requirement.Operator.NOT_IN, options.avoidNodes()));
    }
    return rules;
  }
}
