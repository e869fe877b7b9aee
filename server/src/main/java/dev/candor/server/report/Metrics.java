package dev.candor.server.report;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.config.Config;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.event.Event;
import dev.candor.model.job.WaitReason;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.SavedClocks;
import dev.candor.model.state.SharedClock;
import dev.candor.model.state.WaitChange;
import dev.candor.model.state.WaitClock;
import dev.candor.server.loop.Observer;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.math.BigDecimal;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Every metric about the cluster. A leaf's series exist from the moment that it is configured, so
 * that the first increase shows in a rate. Among very many leaves each appears with its first use.
 */
public final class Metrics implements Observer {
  private record Leaf(Map<WaitReason, WaitSeries> waits, Map<Termination, Counter> ends) {}

  /** Each has some 40 series, of about 2 KiB apiece. */
  private static final int MOST_LEAVES_AT_ZERO = 200;

  private record Sum(String metric, String queue, String resource) {}

  private final MeterRegistry registry;
  private final InstantSource time;
  private final Occupancy occupancy;
  private final Map<String, Leaf> leaves = new HashMap<>();
  private SavedClocks clocks = new SavedClocks(List.of());
  private final Map<Sum, AtomicReference<BigDecimal>> sums = new HashMap<>();
  private long loadedAt;

  public Metrics(MeterRegistry registry, InstantSource time) {
    this.registry = registry;
    this.time = time;
    this.occupancy = new Occupancy(registry);
  }

  /** The first pass after a load saves every clock again. */
  @Override
  public void loaded(Loaded loaded, long now) {
    LiveState state = loaded.state();

    configure(state.config());
    occupancy.load(state);
    // Loads may follow each other with no commit between them.
    long down = Math.max(0, now - Math.max(state.lastAlive(), loadedAt));
    loadedAt = now;
    for (WaitClock clock : state.clocks()) {
      series(clock.queue(), WaitReason.SCHEDULER_DOWN).add(clock.jobs() * down);
    }
  }

  @Override
  public void dropped(long now) {
    clocks.all().forEach(clock -> series(clock.queue(), clock.reason()).change(-clock.jobs(), now));
    clocks = new SavedClocks(List.of());
    occupancy.clear();
  }

  @Override
  public void committed(List<Event> events, List<Write> writes) {
    for (Write write : writes) {
      if (write instanceof Write.ConfigApplied applied) {
        configure(applied.parsed());
      }
    }
    for (Event event : events) {
      occupancy.follow(event);
      if (event instanceof Event.ClockSaved saved) {
        var _ = clocks.save(saved.clock(), saved.followed(), saved.at());
      } else if (event instanceof Event.SharedClockChanged(SharedClock shared)) {
        clocks.change(shared);
      } else if (event instanceof Event.AttemptEnded ended) {
        ended(ended);
      } else if (event instanceof Event.Judged(_, String queue, Verdict verdict, Blame before)) {
        Counter.builder("candor.verdicts")
            .description("Verdicts on failures; a revision names the blame that it replaces")
            .tags(
                "queue",
                queue,
                "blame",
                verdict.blame().code(),
                "replaces",
                before == null ? "none" : before.code())
            .register(registry)
            .increment();
      }
    }
    for (WaitChange change : clocks.takeChanges()) {
      series(change.queue(), change.reason()).change(change.jobs(), change.at());
    }
  }

  private void configure(Config config) {
    List<QueueConfig> all = config.allQueues().filter(queue -> queue.queues().isEmpty()).toList();
    if (all.size() <= MOST_LEAVES_AT_ZERO) {
      for (QueueConfig leaf : all) {
        occupancy.addLeaf(leaf.path());
        Stream.of(WaitReason.values()).forEach(reason -> series(leaf.path(), reason));
        Stream.of(Termination.values()).forEach(termination -> ends(leaf.path(), termination));
      }
    }
  }

  private void ended(Event.AttemptEnded ended) {
    String queue = ended.job().queue();
    ends(queue, ended.outcome().termination()).increment();
    Double paused = ended.outcome().usage().pausedSeconds();
    if (paused != null) {
      Counter.builder("candor.paused.seconds")
          .description("Time that ended attempts spent paused")
          .tag("queue", queue)
          .register(registry)
          .increment(paused);
    }
    Missing missing = ended.outcome().missing();
    if (missing != null) {
      Counter.builder("candor.nodes.passed.over")
          .description("Attempts whose node lacked what another may have")
          .tags("queue", queue, "missing", missing.code())
          .register(registry)
          .increment();
    }
    Receipt receipt = ended.receipt();
    if (receipt != null) {
      add(
          "candor.preempted.resources",
          "Amounts taken from displaced attempts",
          queue,
          ended.attempt().resources().decimals());
      add(
          "candor.preempted.resource.seconds",
          "Work lost by displaced attempts",
          queue,
          receipt.lost().amounts());
    }
  }

  /** Sums are exact, and rounded only when shown, so that they agree with the receipts. */
  private void add(String metric, String help, String queue, Map<String, BigDecimal> amounts) {
    amounts.forEach(
        (resource, amount) ->
            sums.computeIfAbsent(new Sum(metric, queue, resource), key -> register(key, help))
                .updateAndGet(amount::add));
  }

  private AtomicReference<BigDecimal> register(Sum key, String help) {
    AtomicReference<BigDecimal> sum = new AtomicReference<>(BigDecimal.ZERO);
    FunctionCounter.builder(key.metric(), sum, exact -> requireNonNull(exact.get()).doubleValue())
        .description(help)
        .tags("queue", key.queue(), "resource", key.resource())
        .register(registry);
    return sum;
  }

  private WaitSeries series(String queue, WaitReason reason) {
    return leaf(queue).waits().computeIfAbsent(reason, _ -> register(queue, reason));
  }

  private Leaf leaf(String queue) {
    return leaves.computeIfAbsent(
        queue, _ -> new Leaf(new EnumMap<>(WaitReason.class), new EnumMap<>(Termination.class)));
  }

  private WaitSeries register(String queue, WaitReason reason) {
    WaitSeries series = new WaitSeries();
    Tags tags = Tags.of("queue", queue, "reason", reason.code());
    FunctionCounter.builder("candor.wait.seconds", series, waits -> waits.seconds(time.millis()))
        .description("Time that jobs have waited")
        .tags(tags)
        .register(registry);
    if (reason != WaitReason.SCHEDULER_DOWN) {
      Gauge.builder("candor.jobs.waiting", series, WaitSeries::jobs)
          .description("Jobs with a task left to start")
          .tags(tags)
          .register(registry);
    }
    return series;
  }

  private Counter ends(String queue, Termination termination) {
    return leaf(queue)
        .ends()
        .computeIfAbsent(
            termination,
            _ ->
                Counter.builder("candor.attempts.ended")
                    .description("Attempts that have ended")
                    .tags("queue", queue, "termination", termination.code())
                    .register(registry));
  }
}
