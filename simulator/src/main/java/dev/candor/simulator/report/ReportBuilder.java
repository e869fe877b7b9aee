package dev.candor.simulator.report;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.node.Node;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.jobs.Lifecycle;
import java.time.Duration;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Adds up a simulation's events. */
public final class ReportBuilder {
  private static final long SHORTEST_RUN = Duration.ofSeconds(10).toMillis();

  private static final class WaitSums {
    final LongSummaryStatistics waits = new LongSummaryStatistics();
    final DoubleSummaryStatistics slowdowns = new DoubleSummaryStatistics();

    void add(JobStatus status, long startedAt) {
      long arrivedAt = status.job().submittedAt();
      waits.accept(startedAt - arrivedAt);
      Long endedAt = status.endedAt();
      if (endedAt != null) {
        slowdowns.accept(
            Math.max(
                1, (double) (endedAt - arrivedAt) / Math.max(SHORTEST_RUN, endedAt - startedAt)));
      }
    }

    Report.Waits named(String name) {
      return new Report.Waits(
          name,
          (int) waits.getCount(),
          waits.getAverage() / 1_000,
          Durations.seconds(Math.max(0, waits.getMax())),
          slowdowns.getAverage());
    }
  }

  /** Amounts that come and go, integrated over time. */
  private static final class Area {
    private static final class Curve {
      long present;
      double closed;
    }

    private final Map<String, Curve> curves = new HashMap<>();

    void add(Resources amounts, int sign, long at) {
      amounts.forEach(
          (name, amount) -> {
            Curve curve = curves.computeIfAbsent(name, _ -> new Curve());
            curve.present += sign * amount;
            curve.closed -= (double) sign * amount * at;
          });
    }

    double until(String name, long at) {
      Curve curve = curves.get(name);
      return curve == null ? 0 : curve.closed + (double) curve.present * at;
    }
  }

  private final WaitSums all = new WaitSums();
  private final Map<String, WaitSums> byQueue = new TreeMap<>();

  /** By the power of four that a job's cores round up to. */
  private final Map<Long, WaitSums> bySize = new TreeMap<>();

  private final Map<JobState, Integer> states = new EnumMap<>(JobState.class);
  private final Map<Termination, Long> terminations = new EnumMap<>(Termination.class);
  private final Area held = new Area();
  private final Area offered = new Area();
  private final Map<String, Resources> connected = new HashMap<>();
  private final Map<String, Double> offeredBeforeJobs = new HashMap<>();
  private WaitTotals waited = WaitTotals.NONE;
  private ResourceSeconds lost = ResourceSeconds.NONE;
  private long firstArrival;
  private int jobs;
  private long attempts;
  private @Nullable JobStatus waitedLongest;
  private final long from;
  private final RealNames names;

  /** What was held before {@code from} is no part of the utilization. */
  public ReportBuilder(long from, RealNames names) {
    this.names = names;
    this.from = from;
    this.firstArrival = from;
  }

  public void add(Event event) {
    if (event instanceof Event.JobAccepted(Job job)) {
      if (jobs++ == 0) {
        firstArrival = Math.max(from, job.submittedAt());
        offered
            .curves
            .keySet()
            .forEach(name -> offeredBeforeJobs.put(name, offered.until(name, firstArrival)));
      }
    } else if (event instanceof Event.AttemptStarted(_, Attempt attempt)) {
      attempts++;
      held.add(attempt.resources(), 1, Math.max(from, attempt.startedAt()));
    } else if (event instanceof Event.AttemptEnded ended) {
      held.add(ended.attempt().resources(), -1, ended.at());
      terminations.merge(ended.outcome().termination(), 1L, Long::sum);
      Receipt receipt = ended.receipt();
      lost = receipt == null ? lost : lost.plus(receipt.lost());
    } else if (event instanceof Event.JobEnded(JobStatus status)) {
      add(status);
    } else if (event instanceof Event.NodeChanged(Node node)) {
      offer(
          node.spec().name(),
          node.connected() ? node.spec().resources() : Resources.NONE,
          node.changedAt());
    }
  }

  private void offer(String node, Resources resources, long at) {
    Resources before = Objects.requireNonNullElse(connected.put(node, resources), Resources.NONE);
    if (!before.equals(resources)) {
      offered.add(before, -1, at);
      offered.add(resources, 1, at);
    }
  }

  private void add(JobStatus status) {
    states.merge(status.state(), 1, Integer::sum);
    waited = waited.plus(status.waited());
    if (status.waited().total() > 0
        && (waitedLongest == null || Report.BY_WAIT.compare(status, waitedLongest) < 0)) {
      waitedLongest = status;
    }
    Long startedAt = status.startedAt();
    if (startedAt != null) {
      all.add(status, startedAt);
      byQueue.computeIfAbsent(status.job().queue(), _ -> new WaitSums()).add(status, startedAt);
      bySize
          .computeIfAbsent(sizeClass(status.job().spec()), _ -> new WaitSums())
          .add(status, startedAt);
    }
  }

  /** A job's size is the cores that it needs at once: one task's, or the whole gang's. */
  private static long sizeClass(JobSpec spec) {
    LongStream cores =
        spec.groups().stream()
            .mapToLong(
                group ->
                    Math.ceilDiv(group.resources().get(Resources.CPU), Resources.WHOLE)
                        * (Lifecycle.of(spec).stopsAsOne() ? group.count() : 1));
    long size = Lifecycle.of(spec).stopsAsOne() ? cores.sum() : cores.max().orElseThrow();
    long limit = 1;
    while (limit < size) {
      limit *= 4;
    }
    return limit;
  }

  public Report finish(List<JobStatus> live, List<Report.Refused> refused, int skipped, long end) {
    live.forEach(this::add);
    Map<String, Double> utilization = new TreeMap<>();
    for (String name : offered.curves.keySet()) {
      double available = offered.until(name, end) - offeredBeforeJobs.getOrDefault(name, 0.0);
      utilization.put(name, available > 0 ? held.until(name, end) / available : 0);
    }
    Report.Waits total = all.named("");
    return new Report(
        jobs,
        skipped,
        attempts,
        total.meanWaitSeconds(),
        total.maxWaitSeconds(),
        waitedLongest == null ? null : jobWait(waitedLongest),
        total.meanBoundedSlowdown(),
        utilization.getOrDefault(Resources.CPU, 0.0),
        Durations.seconds(end - firstArrival),
        states,
        terminations,
        utilization,
        byQueue.entrySet().stream().map(queue -> queue.getValue().named(queue.getKey())).toList(),
        bySize.entrySet().stream()
            .map(
                size ->
                    size.getValue()
                        .named(
                            size.getKey() == 1
                                ? "1 core"
                                : (size.getKey() / 4 + 1) + "-" + size.getKey() + " cores"))
            .toList(),
        waited.seconds(),
        lost,
        live.stream().map(this::unfinished).toList(),
        refused);
  }

  private Report.JobWait jobWait(JobStatus status) {
    Job job = status.job();
    return new Report.JobWait(
        job.spec().name(),
        names.of(job.spec().name()),
        job.user(),
        job.queue(),
        Durations.seconds(status.waited().total()),
        Collections.max(status.waited().millis().entrySet(), Map.Entry.comparingByValue())
            .getKey());
  }

  private Report.Unfinished unfinished(JobStatus status) {
    Wait wait = status.waiting();
    return new Report.Unfinished(
        status.job().spec().name(),
        names.of(status.job().spec().name()),
        status.state(),
        wait == null ? null : wait.reason(),
        wait == null ? null : names.restore(wait.explanation()));
  }
}
