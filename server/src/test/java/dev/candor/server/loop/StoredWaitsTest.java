package dev.candor.server.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.store.Store;
import dev.candor.store.UsageFilter;
import dev.candor.store.UsageSum;
import dev.candor.store.database.Stores;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real scheduler and store on a virtual clock: a period's wait is what the jobs say it is. */
class StoredWaitsTest {
  private static final String CONFIG = "queues: {a: {max: {cpu: 2}}, b: {user_max: {cpu: 1}}}";
  private static final NodeSpec NODE =
      new NodeSpec("n1", Resources.parse("cpu=3"), new TreeMap<>(), "here", NodeAbilities.ALL);

  private final List<Batch> uncommitted = new ArrayList<>();
  private final Deque<AttemptId> running = new ArrayDeque<>();
  private final List<Long> jobs = new ArrayList<>();
  private Store store;
  private LeaderState cluster;
  private long now = 1_000;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyPeriodAgreesWithTheJobsAcrossRestarts(long seed, @TempDir Path folder) {
    Random random = new Random(seed);
    try (Store opened = Stores.sqlite(folder.resolve("db"), new SimpleMeterRegistry())) {
      store = opened;
      cluster = new LeaderState(store.load(now), now, () -> now);
      turn(Commands.configure(CONFIG, Config.parse(CONFIG), "root"));
      act(() -> cluster.scheduler().nodeConnected(NODE, now));
      NavigableMap<Long, Map<String, WaitTotals>> byJobs = new TreeMap<>();
      for (int step = 0; step < 150; step++) {
        now += (long) random.nextInt(3) * random.nextInt(400);
        step(random);
        if (random.nextInt(4) == 0) {
          commit();
          byJobs.put(now, waitedByJobs());
        }
      }
      commit();

      assertThat(
              byJobs.lastEntry().getValue().values().stream()
                  .reduce(WaitTotals::plus)
                  .orElseThrow()
                  .millis())
          .containsKey(WaitReason.SCHEDULER_DOWN)
          .hasSizeGreaterThan(4);
      byJobs.forEach(
          (until, total) -> {
            long cut = random.nextLong(until);
            assertThat(stored(0, cut, until))
                .as("until %s, cut at %s", until, cut)
                .isEqualTo(total);
          });
    }
  }

  private void step(Random random) {
    long job = 1L + random.nextInt(jobs.size() + 1);
    switch (random.nextInt(12)) {
      case 0 -> {
        commit();
        now += random.nextInt(5_000);
        cluster = new LeaderState(store.load(now), now, () -> now);
        now += random.nextInt(2);
        turn(Commands.config());
      }
      case 1 -> turn(JobCommands.hold(job, "root"));
      case 2 -> turn(JobCommands.release(job, "ann", true));
      case 3 -> turn(JobCommands.cancel(job, "root"));
      case 4 -> turn(JobCommands.update(job, JobChange.parse("queue: b"), "root", false));
      case 5, 6, 7 ->
          act(
              () ->
                  Optional.ofNullable(running.poll())
                      .ifPresent(
                          id ->
                              cluster
                                  .scheduler()
                                  .attemptEnded(
                                      id, Outcome.of(Termination.SUCCEEDED, ""), now, now)));
      default -> {
        String file =
            "{command: x, queue: %s, count: %s, resources: {cpu: %s}}"
                .formatted(
                    random.nextBoolean() ? "a" : "b", 1 + random.nextInt(2), 1 + random.nextInt(4));
        turn(
            Commands.submit(
                JobFile.parse(file).jobs(),
                new Submitter(random.nextBoolean() ? "ann" : "bo", false, null),
                null,
                Map.of(),
                _ -> Optional.empty()));
        jobs.add(jobs.size() + 1L);
      }
    }
  }

  private void act(Runnable action) {
    action.run();
    turn(Commands.config());
  }

  private <T> void turn(Command<T> command) {
    Batch batch = cluster.decide(List.of(new Request<>(command, new CompletableFuture<>())), now);
    uncommitted.add(batch);
    for (Event event : batch.events()) {
      if (event instanceof Event.AttemptStarted started) {
        running.add(started.attempt().id());
      }
    }
  }

  private void commit() {
    store.commit(
        uncommitted.stream().flatMap(batch -> batch.events().stream()).toList(),
        uncommitted.stream().flatMap(batch -> batch.writes().stream()).toList(),
        now);
    uncommitted.clear();
  }

  private Map<String, WaitTotals> waitedByJobs() {
    return Stream.concat(
            store.endedJobs(jobs).values().stream(),
            jobs.stream().flatMap(id -> cluster.scheduler().inspect(now).status(id).stream()))
        .filter(status -> status.waited().total() > 0)
        .collect(
            Collectors.toMap(status -> status.job().user(), JobStatus::waited, WaitTotals::plus));
  }

  private Map<String, WaitTotals> stored(long since, long cut, long until) {
    return Stream.of(
            new UsageFilter(since, cut, null, null), new UsageFilter(cut, until, null, null))
        .flatMap(period -> store.usage(period, Map.of(), now).stream())
        .filter(sum -> sum.waited().total() > 0)
        .collect(Collectors.toMap(UsageSum::user, UsageSum::waited, WaitTotals::plus));
  }
}
