package dev.candor.scheduler;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** The configurations and job files of {@link InvariantsTest}, by its seeds. */
final class RandomTexts {
  /** From this seed on, there are budgets, groups, and limits across the cluster. */
  static final long WITH_BUDGETS = 1_000_000;

  /** From this one, there are racks, ramps and scavengers in their place. */
  static final long WITH_RACKS = 2_000_000;

  static final List<String> QUEUES =
      List.of("lab.vision", "lab.speech", "prod", "whole", "scratch");

  private RandomTexts() {}

  static boolean hasBudgets(long seed) {
    return seed >= WITH_BUDGETS && seed < WITH_RACKS;
  }

  static String config(Random dice, long seed) {
    String plain = config(dice);
    if (seed >= WITH_RACKS) {
      return plain
          .replace("{weight: 2}", "{scavenger: %s}".formatted(dice.nextInt(4) > 0))
          .replace(
              "speech: {guarantee: {cpu: 6}",
              pick(dice, "speech: {guarantee: {cpu: 6}", "speech: {scavenger: true"));
    }
    return !hasBudgets(seed)
        ? plain
        : plain
                .replace(
                    "  lab:\n",
                    "  lab:\n    budget: {hours: {cpu: 6, gpu: 1}, per: day}\n    default_time_limit: 5m\n")
                .replace(
                    "prod: {",
                    "prod: {user_budget: {hours: {cpu: 1.5}, per: once}, default_time_limit: 3m, ")
                .replace(
                    "whole: {",
                    "whole: {budget: {hours: {cpu: 3}, per: day}, default_time_limit: 3m, ")
            + """
            groups: {staff: [u1]}
            user_max: {cpu: 14}
            users: {'@guests': {max: {cpu: 7}, max_running_jobs: 3}}
            """;
  }

  static String config(Random dice) {
    return """
        preemption: {rules: [guarantee, priority, fair_share, defragmentation], after: %s}
        pools: {gpu: {match: {kind: g}}}
        queues:
          lab:
            guarantee: {cpu: 12, gpu: 4}
            max: {cpu: %s}
            queues:
              vision: {guarantee: {cpu: 6, gpu: 2}, user_max: {cpu: 8}, pool: gpu}
              speech: {guarantee: {cpu: 6}, order: fifo, max_running_jobs: 2}
          prod: {guarantee: 25%%, preemptible: %s, users: {u0: {max: {cpu: 4}}}}
          whole: {whole_nodes: true, guarantee: {cpu: 4}, max: {cpu: 12}}
          scratch: {weight: 2}
        """
        .formatted(pick(dice, "0s", "20s"), pick(dice, 12, 20), dice.nextBoolean());
  }

  static String job(Random dice, long now, long earlier, boolean places) {
    StringJoiner fields = new StringJoiner(", ");
    fields
        .add("queue: " + QUEUES.get(dice.nextInt(QUEUES.size())))
        .add("priority: " + pick(dice, 0, 0, 3))
        .add("retries: " + dice.nextInt(3));
    fields.add(
        dice.nextInt(4) == 0
            ? "groups: {a: {%s}, b: {%s}}".formatted(group(dice), group(dice))
            : group(dice));
    fields.add(
        pick(
            dice,
            "gang: true",
            "gang: true",
            "max_parallel: 2",
            "service: true",
            "gang: false",
            "gang: false",
            "gang: false"));
    boolean gang = fields.toString().contains("gang: true");
    if (places && earlier > 2 && dice.nextInt(3) == 0) {
      fields.add(finerDependencies(dice, earlier));
    } else if (earlier > 0 && dice.nextInt(3) == 0) {
      fields.add(
          (gang || dice.nextBoolean()
                  ? pick(dice, "after", "after_any", "after_failure", "after_start")
                  : "after_each")
              + ": "
              + earlier);
    }
    if (!gang && fields.toString().contains("count: 4") && dice.nextInt(4) == 0) {
      fields.add("only: '1,3'");
    }
    if (!fields.toString().contains("service") && dice.nextInt(6) == 0) {
      fields.add("max_failures: 1");
    }
    if (dice.nextInt(10) == 0) {
      fields.add("not_before: " + Instant.ofEpochMilli(now + dice.nextInt(90_000)));
    }
    if (places) {
      fields.add(
          pick(
              dice,
              "one_per_node: true",
              "one_per_node: true",
              "exclusive: true",
              "avoid_nodes: [c0, g1]",
              "only_nodes: [c1, g0]",
              "hold: true"));
      if (gang && dice.nextBoolean()) {
        fields.add("launcher: true");
      }
      if (fields.toString().contains("retries: 0")
          && !fields.toString().contains("service")
          && dice.nextBoolean()) {
        fields.add("once: true");
      }
    }
    return fields.toString();
  }

  static String withWishes(String job, Random dice, long seed) {
    if (seed < WITH_RACKS || job.contains("service")) {
      return job;
    }
    return job
        + (job.contains("gang: true")
            ? pick(dice, "", ", topology: {within: rack}", ", topology: {prefer: rack, wait: 1m}")
            : ", ramp: " + dice.nextBoolean());
  }

  static String finerDependencies(Random dice, long earlier) {
    return "%s: [%s], after_start: [%s], any_dependency: %s"
        .formatted(
            pick(dice, "after", "after_any", "after_failure"),
            pick(dice, "%s", "{job: %s, task: 0}", "{job: %s, task: 1}").formatted(earlier),
            pick(dice, "", "{job: %s, delay: 40s}", "{job: %s, task: 0}")
                .formatted(earlier - dice.nextInt(3)),
            dice.nextBoolean());
  }

  static String group(Random dice) {
    return "count: %s, resources: {cpu: %s, memory: %s, %s}, time_limit: %s, node_selector: %s"
        .formatted(
            pick(dice, 1, 1, 2, 4),
            pick(dice, "0.5", "1", "2", "3", "6"),
            pick(dice, "1Gi", "1Gi", "10Gi"),
            pick(dice, "", "", "", "gpu: 0.4", "gpu: 0.7", "gpu: 2", "seat: 1"),
            pick(dice, "null", "2m", "20m"),
            pick(dice, "{}", "{}", "{}", "{kind: g}"));
  }

  @SafeVarargs
  static <T> T pick(Random dice, T... choices) {
    return choices[dice.nextInt(choices.length)];
  }
}
