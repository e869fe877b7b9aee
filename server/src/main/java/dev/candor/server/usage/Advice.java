package dev.candor.server.usage;

import dev.candor.model.api.UsageView.Cure;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.store.UsageSum;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What would remove the largest part of a queue's waiting. */
record Advice(Cure cure, String sentence) {
  /** Reasons that have the same cure. */
  private enum Cause {
    ROOM("for room"),
    KIND("for a node of a kind or size that the cluster lacked"),
    QUEUE_LIMIT("at a queue's max"),
    USER_LIMIT("at a user_max"),
    NODES("for nodes that were down or draining"),
    SERVER("while no server ran"),
    OWN("the jobs' own doing (holds, dependencies, retry delays, max_parallel, pods' constraints)");

    private final String words;

    Cause(String words) {
      this.words = words;
    }

    static Cause of(WaitReason reason) {
      return switch (reason) {
        case RESOURCES, FRAGMENTATION, RESERVED, PREEMPTION, DEFRAGMENTATION -> ROOM;
        case NO_MATCHING_NODE -> KIND;
        case QUEUE_LIMIT -> QUEUE_LIMIT;
        case USER_LIMIT -> USER_LIMIT;
        case NODES_UNAVAILABLE -> NODES;
        case SCHEDULER_DOWN -> SERVER;
        case HELD,
            DEPENDENCY,
            RETRY_BACKOFF,
            JOB_LIMIT,
            GANG_INCOMPLETE,
            GATED,
            UNSUPPORTED,
            VOLUMES,
            CONSTRAINTS ->
            OWN;
      };
    }
  }

  /** Null if nothing waited. */
  static @Nullable Advice of(UsageSum sum) {
    Map<Cause, Long> millis = new EnumMap<>(Cause.class);
    sum.waited()
        .millis()
        .forEach((reason, amount) -> millis.merge(Cause.of(reason), amount, Long::sum));
    if (millis.isEmpty()) {
      return null;
    }
    List<Map.Entry<Cause, Long>> ranked =
        millis.entrySet().stream()
            .sorted(Map.Entry.<Cause, Long>comparingByValue().reversed())
            .toList();
    double total = (double) sum.waited().total();
    Cause first = ranked.getFirst().getKey();
    Advice advice = cure(first, sum);
    String sentence =
        "%s of the waiting was %s%s"
            .formatted(percent(ranked.getFirst().getValue() / total), first.words, advice.sentence);
    if (ranked.size() > 1 && ranked.get(1).getValue() >= total / 10) {
      sentence +=
          "; another %s was %s"
              .formatted(percent(ranked.get(1).getValue() / total), ranked.get(1).getKey().words);
    }
    return new Advice(advice.cure, sentence);
  }

  private static Advice cure(Cause cause, UsageSum sum) {
    return switch (cause) {
      case ROOM -> forRoom(sum);
      case KIND -> new Advice(Cure.HARDWARE, ", so the cure is other hardware, or other requests");
      case QUEUE_LIMIT, USER_LIMIT ->
          new Advice(Cure.LIMIT, ", so raise that limit before adding hardware");
      case NODES -> new Advice(Cure.REPAIR, ", so the cure is to bring them back");
      case SERVER -> new Advice(Cure.REPAIR, ", so the cure is to keep it running");
      case OWN -> new Advice(Cure.NONE, ", which neither hardware nor a limit cures");
    };
  }

  /** Which resource was short is not on record, so only if all lay idle is hardware ruled out. */
  private static Advice forRoom(UsageSum sum) {
    List<String> idle = new ArrayList<>();
    sum.asked()
        .amounts()
        .forEach(
            (resource, asked) -> {
              double unused = amount(sum.measured(), resource) - amount(sum.used(), resource);
              if (unused > asked.doubleValue() / 2) {
                idle.add(percent(unused / asked.doubleValue()) + " of the " + resource);
              }
            });
    String waste = String.join(" and ", idle) + " that tasks held went unused";
    if (idle.isEmpty()) {
      return new Advice(Cure.HARDWARE, ", so the cure is more hardware");
    }
    return idle.size() == sum.asked().amounts().size()
        ? new Advice(Cure.SMALLER_REQUESTS, ", but " + waste + ", so the cure is smaller requests")
        : new Advice(Cure.HARDWARE, ", so the cure is more hardware, though " + waste);
  }

  private static double amount(ResourceSeconds work, String resource) {
    return work.amounts().getOrDefault(resource, BigDecimal.ZERO).doubleValue();
  }

  private static String percent(double share) {
    return Math.round(100 * share) + "%";
  }
}
