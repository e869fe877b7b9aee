package dev.candor.bench.packing;

import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Scheduler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * One run of the experiment of Weng et al., USENIX ATC 2023. The pods are shuffled, with random
 * copies added until they ask for 130% of the GPUs. They arrive one by one and never leave, and one
 * that fits nowhere is skipped.
 *
 * @param atFull the percentage of GPUs allocated when the requests so far amount to all of them
 * @param atEnd the same after the last request
 */
record Experiment(double atFull, double atEnd, double placementsPerSecond) {
  private static final double DEMAND = 1.3;
  private static final Submitter SUBMITTER = new Submitter("trace", false, null);

  static Experiment run(Trace trace, long seed) {
    long capacity = Trace.gpu(trace.nodes());
    List<JobSpec> arrivals = arrivals(trace.pods(), capacity, new Random(seed));
    Scheduler scheduler = new Scheduler(LiveState.empty(Config.parse("{}")), 0, 0);
    for (int i = 0; i < trace.nodes().size(); i++) {
      scheduler.nodeConnected(
          new NodeSpec(
              "node-" + i, trace.nodes().get(i), new TreeMap<>(), "node-" + i, NodeAbilities.ALL),
          0);
    }
    scheduler.pass(0);

    long asked = 0;
    long allocated = 0;
    long allocatedAtFull = 0;
    int placed = 0;
    long start = System.nanoTime();
    for (JobSpec spec : arrivals) {
      long gpu = spec.groups().getFirst().resources().get(Resources.GPU);
      long id = scheduler.submit(List.of(spec), SUBMITTER, Map.of(), 0).getFirst().id();
      if (scheduler.pass(0).stream().anyMatch(Event.AttemptStarted.class::isInstance)) {
        allocated += gpu;
        placed++;
      } else {
        scheduler.cancel(id, SUBMITTER.user(), 0);
      }
      asked += gpu;
      allocatedAtFull = asked <= capacity ? allocated : allocatedAtFull;
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Experiment(
        100.0 * allocatedAtFull / capacity, 100.0 * allocated / capacity, placed / seconds);
  }

  private static List<JobSpec> arrivals(List<Resources> pods, long capacity, Random random) {
    List<Resources> requests = new ArrayList<>(pods);
    for (long asked = Trace.gpu(pods);
        asked < DEMAND * capacity;
        asked += requests.getLast().get(Resources.GPU)) {
      requests.add(pods.get(random.nextInt(pods.size())));
    }
    Collections.shuffle(requests, random);
    JobSpec plain = JobFile.parse("command: [work]").jobs().getFirst();
    return requests.stream()
        .map(
            request ->
                plain.withGroups(List.of(plain.groups().getFirst().withTerms(request, null))))
        .toList();
  }
}
