package dev.candor.simulator.replay;

import dev.candor.model.history.History;
import dev.candor.model.job.Dependency;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A busy cluster drawn by lot. Every name in it holds "zq", which no key of a file does. */
record RandomCluster(String config, String laterConfig, String scenario) {
  static final long RECONFIGURED_AT = 400_500;
  static final long END = 1_500_250;

  private static final List<String> QUEUES =
      List.of("zqlab.zqa", "zqlab.zqb", "default", "null", "null");

  /** A calm one has no preemption, gang, retry delay or slow stop for a period's start to cut. */
  static RandomCluster of(int seed, boolean calm) {
    Random dice = new Random(seed * 7_919L);
    String config = config(dice, calm);
    String later = config(dice, calm);
    int count = 8 + dice.nextInt(12);
    String jobs =
        IntStream.range(0, count)
            .mapToObj(number -> job(dice, number, calm))
            .collect(Collectors.joining(", "));
    String scenario =
        """
        config: %s
        nodes:
          - {name: zqn, count: 2, resources: {cpu: 8, memory: 8Gi, gpu: 2, zqseat: 6}, labels: {zqkind: zqbig}}
          - {name: zqsmall, resources: {cpu: 4, memory: 4Gi, zqseat: 4}, containers: false}
        jobs: [{name: zqsteered, at: 1ms, queue: default, indexes: "1-15:2", max_parallel: 2, time_limit: 60s, runs_for: 110s, retry_delay: 0s}, %s,
          {name: zqidle, at: 2ms, queue: default, tasks: {0: {runs: [{runs_for: 3s, ends: gpu_idle}]}}}]
        changes:
          - {at: %sms, config: %s}
          - {at: 190.1s, hold: zqjob%s}
          - {at: 350.1s, release: zqjob%5$s}
          - {at: 300.2s, cancel: zqjob%s}
          - {at: 2.6s, requeue: zqsteered, tasks: 3}
          - {at: 4.8s, update: zqsteered, set: {priority: 1, max_parallel: 3}}
          - {at: 6.9s, update: zqsteered, set: {time_limit: 170s}}
          - {at: 30.2s, window: {name: zqw, nodes: [zqn-1, zqsmall], from: 240.6s, for: 70s, users: [zqu1], reason: zqwhy}}
          - {at: 290.4s, remove_window: zqw}
          - {at: 180.7s, cancel: zqsteered, tasks: 5-9}
          - {at: 220.3s, drain: zqn-0, deadline: %s}
          - {at: 330.3s, node_up: zqn-0}
          - {at: 450.4s, node_up: {name: zqnew, resources: {cpu: 6, memory: 7340033B, zqseat: 2}}}
          %s
        until: %sms
        """
            .formatted(
                config,
                jobs,
                RECONFIGURED_AT,
                later,
                dice.nextInt(8),
                dice.nextInt(8),
                calm ? "null" : "45s",
                calm
                    ? ""
                    : "- {at: 260.5s, node_down: zqsmall}\n  - {at: 500.5s, remove_node: zqn-1}",
                END);
    return new RandomCluster(config, later, scenario);
  }

  private static String config(Random dice, boolean calm) {
    return """
        {preemption: {rules: [%s], after: 10s},
          pools: {zqpool: {match: {zqkind: zqbig}, pools: {zqinner: {match: {zqrack: zqr1}}}}},
          groups: {zqgroup: [zqu0]}, users: {"@zqgroup": {max: {cpu: 14}}},
          placement: [{users: ["@zqgroup"],  queue: zqlab.zqb}, {queue: "zqhome.{user}"}, {queue: "zqlab.{label.zqteam}"}],
          queues: {default: {order: %s, user_max: {cpu: 12}, users: {zqu1: {max: {}, max_running_jobs: 2}}},
            zqhome: {max: 50%%, default_time_limit: 100s, user_budget: {hours: {cpu: 0.3}, per: month}, queues: {zqu1: {submitters: [zqu1, zqother]}}},
            zqlab: {default_resources: {memory: 100Mi}, weight: %s, quantum: {memory: 512Mi}, max: {zqseat: 75%%},
              queues: {zqa: {guarantee: {cpu: %s}, pool: zqpool}, zqb: {guarantee: {zqseat: %s}, quantum: {}}}}}}"""
        .formatted(
            calm ? "" : "guarantee, priority, fair_share, defragmentation",
            dice.nextBoolean() ? "fifo" : "fair",
            0.5 + dice.nextInt(3),
            2 + dice.nextInt(8),
            1 + dice.nextInt(4))
        .replace('\n', ' ');
  }

  private static String job(Random dice, int number, boolean calm) {
    List<String> keys = new ArrayList<>();
    keys.add(
        "name: zqjob%s, at: %sms, user: zqu%s, queue: %s"
            .formatted(
                number,
                number * 20_000 + dice.nextInt(20_000),
                dice.nextInt(3),
                QUEUES.get(dice.nextInt(QUEUES.size()))));
    keys.add(
        "priority: %s, runs_for: %sms".formatted(dice.nextInt(2), 20_000 + dice.nextInt(200_000)));
    keys.add(
        "resources: {cpu: %s, gpu: %s, zqseat: %s}"
            .formatted(dice.nextInt(5), dice.nextInt(4) == 0 ? 0.5 : 0, 1 + dice.nextInt(2)));
    keys.add(
        dice.nextInt(5) == 0
            ? "groups: {zqhead: {image: zqimage}, zqrest: {count: 2, node_selector: {zqkind: zqbig}}}"
            : "count: " + (1 + dice.nextInt(6)));
    keys.add("retry_delay: " + (calm ? "0s" : "7s"));
    List<String> extras =
        new ArrayList<>(
            List.of(
                "exit_code: 1, retries: 2",
                "time_limit: 150s",
                "max_failures: 1",
                "not_before: %sms".formatted(100_000 + dice.nextInt(400_000)),
                "labels: {zqteam: zqa}",
                "tasks: {0: {runs: [{runs_for: 5s, ends: requeued}, {runs_for: 9s, ends: out_of_memory}, {runs_for: 31s}]}}"));
    if (number > 0) {
      String key = dice.nextBoolean() ? "after" : Dependency.Condition.KEYS.get(dice.nextInt(4));
      int other = dice.nextInt(number);
      String form =
          switch (number % 4) {
            case 1 -> "%s: [{job: zqjob%s, task: 0}]";
            case 2 ->
                key.equals("after_start")
                    ? "%s: [{job: zqjob%s, delay: 20s}]"
                    : "%s: [zqjob%s, zqjob0], any_dependency: true";
            default -> "%s: [zqjob%s]";
          };
      extras.add(form.formatted(key, other));
    }
    if (!calm) {
      extras.addAll(
          List.of(
              number % 2 == 0 ? "gang: true" : "gang: true, topology: {prefer: zqkind, wait: 40s}",
              "stops_after: 3ms"));
    }
    extras.stream().filter(_ -> dice.nextInt(4) == 0).forEach(keys::add);
    return "{" + String.join(", ", keys) + "}";
  }

  History history(Recording recording, long since, long until) {
    return Recording.under(
        recording.history(since, until),
        since > RECONFIGURED_AT
            ? Map.of(RECONFIGURED_AT, laterConfig)
            : Map.of(0L, config, RECONFIGURED_AT, laterConfig));
  }
}
