package dev.candor.server.usage;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.waste.RightSize;
import dev.candor.model.waste.WasteView;
import dev.candor.store.MeasuredAttempt;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, job by job, the request that would have done, and what the rest came to. */
public final class WasteReport {
  /** The groups of a job that hold the same are judged together, which can only ask for more. */
  private record Key(long job, Resources held) {}

  private static final class Tasks {
    final MeasuredAttempt first;
    int attempts;
    long heldMillis;
    Resources used = Resources.NONE;
    @Nullable Double idleSeconds;

    Tasks(MeasuredAttempt first) {
      this.first = first;
    }
  }

  private final @Nullable Long since;
  private final long until;
  private final long now;
  private final Map<AttemptId, Usage> live;
  private final Map<Key, Tasks> byJob = new LinkedHashMap<>();
  private long attempts;
  private long unmeasured;

  /** {@code since} is null for what runs now, and {@code live} has what that has used. */
  public WasteReport(@Nullable Long since, long until, long now, Map<AttemptId, Usage> live) {
    this.since = since;
    this.until = until;
    this.now = now;
    this.live = live;
  }

  public void add(MeasuredAttempt measured) {
    Attempt attempt = measured.attempt();
    boolean runs = measured.endedAt() == null;
    long end = Objects.requireNonNullElse(measured.endedAt(), now);
    Usage usage = runs ? live.getOrDefault(attempt.id(), Usage.UNMEASURED) : measured.usage();
    Resources used =
        RightSize.used(
            attempt.resources(), usage, end - attempt.startedAt(), measured.termination());
    attempts++;
    if (used.isEmpty()) {
      unmeasured++;
      return;
    }
    Tasks tasks =
        byJob.computeIfAbsent(
            new Key(attempt.id().job(), attempt.resources()), _ -> new Tasks(measured));
    tasks.attempts++;
    tasks.heldMillis +=
        Math.min(end, until) - Math.max(attempt.startedAt(), since == null ? 0 : since);
    tasks.used = RightSize.most(tasks.used, used);
    Double idle = usage.gpuIdleSeconds();
    if (runs && idle != null) {
      tasks.idleSeconds = Math.max(idle, Objects.requireNonNullElse(tasks.idleSeconds, 0.0));
    }
  }

  /**
   * With at most so many jobs and users. A resource is as dear as it is scarce in this capacity.
   */
  public WasteView view(Resources capacity, int limit) {
    List<WasteView.JobWaste> jobs =
        byJob.values().stream()
            .map(WasteReport::judge)
            .filter(job -> !job.wasted().amounts().isEmpty())
            .toList();
    Stream<WasteView.UserWaste> users =
        jobs.stream()
            .collect(
                Collectors.groupingBy(WasteView.JobWaste::user, TreeMap::new, Collectors.toList()))
            .entrySet()
            .stream()
            .map(
                user ->
                    new WasteView.UserWaste(
                        user.getKey(),
                        (int)
                            user.getValue().stream()
                                .map(WasteView.JobWaste::job)
                                .distinct()
                                .count(),
                        sum(user.getValue())));
    return new WasteView(
        since == null ? null : Instant.ofEpochMilli(since),
        Instant.ofEpochMilli(until),
        attempts,
        unmeasured,
        sum(jobs),
        dearest(users, WasteView.UserWaste::wasted, capacity, limit),
        dearest(jobs.stream(), WasteView.JobWaste::wasted, capacity, limit));
  }

  private static WasteView.JobWaste judge(Tasks tasks) {
    MeasuredAttempt first = tasks.first;
    Resources held = first.attempt().resources();
    Resources enough = RightSize.enough(held, tasks.used);
    return new WasteView.JobWaste(
        Long.toString(first.attempt().id().job()),
        first.name(),
        first.user(),
        first.queue(),
        tasks.attempts,
        held,
        tasks.used,
        enough,
        ResourceSeconds.of(RightSize.surplus(held, enough), tasks.heldMillis),
        tasks.idleSeconds);
  }

  private static ResourceSeconds sum(List<WasteView.JobWaste> jobs) {
    return jobs.stream()
        .map(WasteView.JobWaste::wasted)
        .reduce(ResourceSeconds.NONE, ResourceSeconds::plus);
  }

  private static <T> List<T> dearest(
      Stream<T> all, Function<T, ResourceSeconds> wasted, Resources capacity, int limit) {
    Map<String, BigDecimal> offered = capacity.withoutZeros().decimals();
    return all.map(item -> Map.entry(price(wasted.apply(item), offered), item))
        .sorted(Map.Entry.<Double, T>comparingByKey().reversed())
        .limit(limit)
        .map(Map.Entry::getValue)
        .toList();
  }

  /** For how many seconds it would have taken all of one resource of the cluster. */
  private static double price(ResourceSeconds wasted, Map<String, BigDecimal> offered) {
    return offered.entrySet().stream()
        .mapToDouble(
            all ->
                wasted.amounts().getOrDefault(all.getKey(), BigDecimal.ZERO).doubleValue()
                    / all.getValue().doubleValue())
        .max()
        .orElse(0);
  }
}
