package dev.candor.simulator.forecast;

import dev.candor.model.api.WhyView;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobNaming;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import dev.candor.scheduler.Refusal;
import dev.candor.scheduler.Scheduler;
import dev.candor.scheduler.explain.RemedyCandidate;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tries each of the scheduler's candidates on a copy, and keeps those that start the job sooner.
 */
record Remedies(long job, long now, JobNaming naming) {
  private static final int MOST = 5;

  /** Less than this is not worth a user's while. */
  private static final long LEAST_GAIN = 1_000;

  private static final String ACTOR = "a forecast";

  /** A candidate as people and programs apply it. */
  private record Proposal(
      String condition,
      Map<String, Object> change,
      @Nullable String command,
      List<String> release,
      List<String> resume,
      boolean needsAdmin,
      Consumer<Scheduler> apply) {}

  /** The soonest first, and of each kind only the best. */
  List<WhyView.Remedy> prove(
      List<RemedyCandidate> candidates,
      Forecast otherwise,
      Supplier<Projection> fresh,
      Budget budget) {
    Map<Object, WhyView.Remedy> best = new LinkedHashMap<>();
    for (RemedyCandidate candidate : candidates) {
      Object kind = candidate instanceof RemedyCandidate.Shrink ? candidate : candidate.getClass();
      WhyView.Remedy rival = best.get(kind);
      Long toBeat =
          rival != null ? Long.valueOf(rival.estimatedStart().toEpochMilli()) : otherwise.start();
      // Starting now is worth offering however soon the job is merely expected to.
      long latest = toBeat == null ? Long.MAX_VALUE : Math.max(now, toBeat - LEAST_GAIN);
      if ((toBeat == null || toBeat > now) && !budget.isSpent()) {
        prove(proposal(candidate), fresh.get(), latest).ifPresent(remedy -> best.put(kind, remedy));
      }
    }
    return best.values().stream()
        .sorted(Comparator.comparing(WhyView.Remedy::estimatedStart))
        .limit(MOST)
        .toList();
  }

  private Optional<WhyView.Remedy> prove(Proposal proposal, Projection projection, long latest) {
    try {
      proposal.apply().accept(projection.scheduler());
    } catch (Refusal _) {
      return Optional.empty();
    }
    projection.play(List.of(job), latest);
    long victims =
        projection.stops().stream()
            .map(ordered -> ordered.stop().beneficiary())
            .filter(gainer -> gainer != null && gainer.job() == job)
            .count();
    return projection
        .start(job)
        .map(
            start ->
                new WhyView.Remedy(
                    proposal.condition()
                        + " it starts "
                        + (start == now ? "now" : "in " + Durations.format(start - now))
                        + (victims == 0 ? "" : ", displacing " + Words.count(victims, "task")),
                    proposal.change(),
                    proposal.command(),
                    Instant.ofEpochMilli(start),
                    proposal.release(),
                    proposal.resume(),
                    proposal.needsAdmin()));
  }

  private Proposal proposal(RemedyCandidate candidate) {
    return switch (candidate) {
      case RemedyCandidate.Shorten(Duration limit) -> {
        String text = Durations.exact(limit.toMillis());
        yield update(
            "with a time limit of " + text, Map.of("time_limit", text), "--time-limit " + text);
      }
      case RemedyCandidate.Shrink shrink -> shrink(shrink);
      case RemedyCandidate.Requeue(String queue) ->
          update("in queue " + queue, Map.of("queue", queue), "--queue " + queue);
      case RemedyCandidate.AnyNode() ->
          update("without its node selector", Map.of("node_selector", Map.of()), "--any-node");
      case RemedyCandidate.Release(List<Long> held, boolean needsAdmin) -> {
        List<String> ids = held.stream().map(naming::id).toList();
        String condition =
            held.equals(List.of(job))
                ? "once released"
                : "with "
                    + (held.size() == 1 ? "job " : "jobs ")
                    + Words.list(ids, 5)
                    + " released";
        yield new Proposal(
            needsAdmin ? condition + " by an admin" : condition,
            Map.of(),
            "candor release " + String.join(" ", ids),
            ids,
            List.of(),
            needsAdmin,
            scheduler -> held.forEach(id -> scheduler.release(id, true, now)));
      }
      case RemedyCandidate.Restore(List<Node> nodes) -> restore(nodes);
    };
  }

  private Proposal shrink(RemedyCandidate.Shrink shrink) {
    String resource = shrink.resource();
    String amount = Quantities.exact(resource, shrink.amount());
    Map<String, Object> change = new TreeMap<>(Map.of("resources", Map.of(resource, amount)));
    String condition = "with " + Quantities.words(resource, shrink.amount());
    String flags =
        List.of(Resources.CPU, Resources.MEMORY, Resources.GPU).contains(resource)
            ? "--" + resource + " " + amount
            : "--resource " + resource + "=" + amount;
    String group = shrink.group();
    if (group == null) {
      return update(condition, change, flags);
    }
    change.put("group", group);
    return update(condition + " for group " + group, change, "--group " + group + " " + flags);
  }

  /** What is proved is the very text that a client would send. */
  private Proposal update(String condition, Map<String, Object> change, String flags) {
    return new Proposal(
        condition,
        change,
        "candor update " + naming.id(job) + " " + flags,
        List.of(),
        List.of(),
        false,
        scheduler ->
            scheduler.update(
                job, JobChange.parse(Json.MAPPER.writeValueAsString(change)), ACTOR, false, now));
  }

  private Proposal restore(List<Node> nodes) {
    List<String> names = nodes.stream().map(node -> node.spec().name()).toList();
    boolean onlyDrained = nodes.stream().allMatch(node -> node.connected() && node.fault() == null);
    return new Proposal(
        onlyDrained
            ? "if an admin resumes " + Words.list(names, 5) + ","
            : "with " + Words.list(names, 5) + " back in service",
        Map.of(),
        onlyDrained
            ? "candor resume "
                + String.join(" ", names)
                + (naming.cluster() == null ? "" : " --cluster " + naming.cluster())
            : null,
        List.of(),
        onlyDrained ? names : List.of(),
        true,
        scheduler ->
            nodes.forEach(
                node -> {
                  scheduler.nodeConnected(node.spec(), now);
                  scheduler.nodeFault(node.spec().name(), null, now);
                  scheduler.resume(node.spec().name(), ACTOR, now);
                }));
  }
}
