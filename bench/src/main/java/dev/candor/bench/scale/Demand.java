package dev.candor.bench.scale;

import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The cluster and its users' jobs, the same in every run. Fifty teams in ten departments fill the
 * cluster; then the last users come, in a queue whose guarantee they must take back.
 */
final class Demand {
  /** How many different requests each user makes, and so how many shapes each has. */
  static final int SHAPES_PER_USER = 64;

  static final Duration PREEMPTION_AFTER = Duration.ofSeconds(5);

  private static final int DEPARTMENTS = 10;
  private static final int TEAMS = 5;

  /** All that anyone asks for. A fifth are for GPUs, and a tenth are gangs. */
  private static final List<String> REQUESTS = requests();

  private final int users;
  private final int[] submitted;
  private final Random random = new Random(1);

  Demand(int users) {
    this.users = users;
    submitted = new int[users];
  }

  private static List<String> requests() {
    Set<String> distinct = new LinkedHashSet<>();
    for (int cores : List.of(2, 4, 6, 8, 12, 16, 24, 32)) {
      for (int gibibytesPerCore = 1; gibibytesPerCore <= 6; gibibytesPerCore++) {
        for (int more = 0; more < 10; more++) {
          distinct.add("cpu: %d, memory: %dGi".formatted(cores, cores * gibibytesPerCore + more));
        }
        for (int gpus : List.of(Math.max(1, cores / 8), Math.max(2, cores / 4))) {
          distinct.add(
              "cpu: %d, memory: %dGi, gpu: %d".formatted(cores, cores * gibibytesPerCore, gpus));
        }
      }
    }
    List<String> requests = new ArrayList<>(distinct);
    Collections.shuffle(requests, new Random(1));
    return IntStream.range(0, requests.size())
        .mapToObj(
            index ->
                "resources: {%s}%s"
                    .formatted(
                        requests.get(index),
                        index % 10 == 0 ? ", gang: true, count: " + (2 << index % 3) : ""))
        .toList();
  }

  /** One in five has GPUs. */
  static List<NodeSpec> nodes(int count) {
    Resources plain = Resources.parse("cpu=32,memory=256Gi");
    Resources withGpus = Resources.parse("cpu=64,memory=512Gi,gpu=8");
    return IntStream.range(0, count)
        .mapToObj(
            node ->
                new NodeSpec(
                    "n" + node,
                    node % 5 == 0 ? withGpus : plain,
                    new TreeMap<>(),
                    "",
                    NodeAbilities.ALL))
        .toList();
  }

  /** The last queue is owed a hundredth of the cluster, and at most 100 nodes. */
  static String config(int nodes) {
    StringBuilder text =
        new StringBuilder(
            """
            preemption: {rules: [guarantee, priority], after: %ds}
            queues:
              late: {guarantee: %s%%}
            """
                .formatted(PREEMPTION_AFTER.toSeconds(), Math.min(100, 1_000_000 / nodes) / 100.0));
    for (int department = 0; department < DEPARTMENTS; department++) {
      text.append("  d%d:\n    guarantee: 5%%\n    queues:\n".formatted(department));
      for (int team = 0; team < TEAMS; team++) {
        text.append("      t%d: {guarantee: 10%%, weight: %d}\n".formatted(team, 1 + team));
      }
    }
    return text.toString();
  }

  /** A job file with the user's next jobs, whose time limits are from one hour to two days. */
  synchronized String file(int user, int jobs) {
    String queue =
        user >= users - Math.ceilDiv(users, 50)
            ? "late"
            : "d" + user % DEPARTMENTS + ".t" + user / DEPARTMENTS % TEAMS;
    StringBuilder text = new StringBuilder("jobs:\n");
    for (int job = 0; job < jobs; job++) {
      int shape = submitted[user]++ % SHAPES_PER_USER;
      text.append("- {command: [work], queue: ")
          .append(queue)
          .append(", time_limit: ")
          .append(60 + random.nextInt(47 * 60))
          .append("m, ")
          .append(REQUESTS.get((user * 7 + shape) % REQUESTS.size()))
          .append("}\n");
    }
    return text.toString();
  }

  /** How many shapes have been submitted. */
  synchronized int shapes() {
    return Arrays.stream(submitted).map(jobs -> Math.min(jobs, SHAPES_PER_USER)).sum();
  }
}
