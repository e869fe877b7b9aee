package dev.candor.server.usage;

import dev.candor.model.api.UsageView.Cure;
import dev.candor.model.job.WaitReason.Lack;
import dev.candor.model.resource.Quantities;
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
  private static String words(Lack lack) {
    return switch (lack) {
      case ROOM -> "for room";
      case KIND_OF_NODE -> "for a node of a kind or size that the cluster lacked";
      case QUEUE_LIMIT -> "at a queue's max";
      case USER_LIMIT -> "at a user_max";
      case BUDGET -> "for a budget";
      case NODES_IN_SERVICE -> "for nodes that were down or draining";
      case NODES_SET_ASIDE -> "for nodes that windows had set aside";
      case SERVER -> "while no server ran";
      case NOTHING ->
          "the jobs' own doing (holds, dependencies, not_before, retry delays, max_parallel, pods' constraints)";
    };
  }

  /** Null if nothing waited. */
  static @Nullable Advice of(UsageSum sum) {
    Map<Lack, Long> millis = new EnumMap<>(Lack.class);
    sum.waited()
        .millis()
        .forEach((reason, amount) -> millis.merge(reason.lack(), amount, Long::sum));
    if (millis.isEmpty()) {
      return null;
    }
    List<Map.Entry<Lack, Long>> ranked =
        millis.entrySet().stream()
            .sorted(Map.Entry.<Lack, Long>comparingByValue().reversed())
            .toList();
    double total = (double) sum.waited().total();
    Lack first = ranked.getFirst().getKey();
    Advice advice = cure(first, sum);
    String sentence =
        "%s of the waiting was %s%s"
            .formatted(
                percent(ranked.getFirst().getValue() / total), words(first), advice.sentence);
    if (ranked.size() > 1 && ranked.get(1).getValue() >= total / 10) {
      sentence +=
          "; another %s was %s"
              .formatted(percent(ranked.get(1).getValue() / total), words(ranked.get(1).getKey()));
    }
    return new Advice(advice.cure, sentence);
  }

  private static Advice cure(Lack lack, UsageSum sum) {
    return switch (lack) {
      case ROOM -> forRoom(sum);
      case KIND_OF_NODE ->
          new Advice(
              Cure.NONE,
              ", so check those jobs' selectors and requests with 'candor why'; more of the same nodes would not help");
      case QUEUE_LIMIT, USER_LIMIT ->
          new Advice(Cure.LIMIT, ", so raise that limit before adding hardware");
      case BUDGET ->
          new Advice(
              Cure.LIMIT,
              ", so the cure is a larger budget, or time limits nearer to the run times");
      case NODES_IN_SERVICE -> new Advice(Cure.REPAIR, ", so the cure is to bring them back");
      case NODES_SET_ASIDE ->
          new Advice(
              Cure.NONE, ", so the cure is time limits that end before them, or shorter windows");
      case SERVER -> new Advice(Cure.REPAIR, ", so the cure is to keep it running");
      case NOTHING -> new Advice(Cure.NONE, ", which neither hardware nor a limit cures");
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
                idle.add(
                    percent(unused / asked.doubleValue()) + " of the " + Quantities.noun(resource));
              }
            });
    String waste = String.join(" and ", idle) + " that tasks held went unused";
    if (idle.isEmpty()) {
      return new Advice(Cure.HARDWARE, ", so the cure is more hardware");
    }
    return idle.size() == sum.asked().amounts().size()
        ? new Advice(Cure.SMALLER_REQUESTS, ", but " + waste + ", so the cure is smaller requests")
        : new Advice(
            Cure.HARDWARE,
            ", so the cure is more hardware; but "
                + waste
                + ", so smaller requests would help if the jobs waited for that");
  }

  private static double amount(ResourceSeconds work, String resource) {
    return work.amounts().getOrDefault(resource, BigDecimal.ZERO).doubleValue();
  }

  private static String percent(double share) {
    return Math.round(100 * share) + "%";
  }
}
