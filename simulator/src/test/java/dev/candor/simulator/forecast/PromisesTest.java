package dev.candor.simulator.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.WhyView;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobNaming;
import dev.candor.model.text.Json;
import dev.candor.scheduler.Scheduler;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What {@code why} promises on random clusters is what then happens. */
class PromisesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 30);
  private static final int JOBS = 14;

  @Test
  void withExactLimitsAndNoArrivalsTheForecastIsTheRealStart() {
    int forecasts = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
      Bench bench = crowd(seed);
      List<WhyView> answers = answers(bench);

      Map<Long, Instant> starts = bench.playOut(_ -> {});

      for (WhyView why : answers) {
        assertThat(why.startByLimits())
            .as("job %s with seed %s", why.job(), seed)
            .isEqualTo(starts.get(Long.valueOf(why.job())));
        assertThat(why.forecastMessage() == null).isEqualTo(why.startByLimits() != null);
        assertThat(why.outlook() == WhyView.Outlook.WAITING_HELPS)
            .as("outlook of job %s with seed %s", why.job(), seed)
            .isEqualTo(why.startByLimits() != null);
        forecasts += why.startByLimits() == null ? 0 : 1;
      }
    }
    assertThat(forecasts).isGreaterThan(3 * SEEDS);
  }

  @Test
  void everyRemedyOnceAppliedGivesThePromisedStart() {
    Set<String> kinds = new HashSet<>();
    for (int seed = 1; seed <= SEEDS; seed++) {
      for (WhyView why : answers(crowd(seed))) {
        long job = Long.parseLong(why.job());
        for (WhyView.Remedy remedy : why.remedies()) {
          Bench again = crowd(seed);

          Instant start =
              again.playOut(scheduler -> apply(remedy, job, scheduler, again.now)).get(job);

          assertThat(start)
              .as("job %s with seed %s: %s", job, seed, remedy.message())
              .isEqualTo(remedy.estimatedStart());
          assertThat(start).isBefore(Objects.requireNonNullElse(why.estimatedStart(), Instant.MAX));
          kinds.add(
              remedy.change().isEmpty()
                  ? remedy.command().split(" ", 3)[1]
                  : remedy.change().keySet().iterator().next());
        }
      }
    }
    assertThat(kinds)
        .containsExactlyInAnyOrder(
            "time_limit", "resources", "queue", "node_selector", "resume", "release");
  }

  private static void apply(WhyView.Remedy remedy, long job, Scheduler scheduler, long now) {
    List<String> words = List.of(remedy.command().split(" ", -1));
    List<String> targets = words.subList(2, words.size());
    switch (words.get(1)) {
      case "resume" -> targets.forEach(node -> scheduler.resume(node, "ops", now));
      case "release" -> targets.forEach(id -> scheduler.release(Long.parseLong(id), true, now));
      default ->
          scheduler.update(
              job,
              JobChange.parse(Json.MAPPER.writeValueAsString(remedy.change())),
              "ann",
              false,
              now);
    }
  }

  private static List<WhyView> answers(Bench bench) {
    // The guesses are right, so all else must be too.
    return LongStream.rangeClosed(1, JOBS)
        .mapToObj(bench.scheduler.inspect(bench.now)::snapshot)
        .flatMap(Optional::stream)
        .map(
            snapshot ->
                new Adviser(snapshot, RunTimes.LIMITS, Budget.unlimited(), JobNaming.LOCAL).why())
        .toList();
  }

  private static Bench crowd(int seed) {
    Random dice = new Random(seed * 7_919L);
    Bench bench =
        new Bench(
            """
        preemption: {rules: [guarantee, priority, %s defragmentation], after: 10m}
        queues:
          a: {guarantee: {cpu: 6}, max: {cpu: 12}}
          b: {user_max: {cpu: 8}, order: fifo}
          c: {weight: 2, scavenger: %s}
        """
                .formatted(seed % 2 == 0 ? "fair_share," : "", seed % 5 == 0));
    bench
        .node("n1", "cpu=8,memory=32Gi")
        .node("n2", "cpu=8,memory=16Gi")
        .node("n3", "cpu=4,memory=16Gi");
    if (dice.nextBoolean()) {
      bench.step(s -> s.drain("n3", null, "ops", 0));
    }
    if (seed % 3 == 0) {
      bench
          .window("nodes: [n1], from: 70m, for: 1h")
          .window("nodes: [n2, n3], from: 30m, for: 2h, users: [u1]");
    }
    // Some crowds have waited for days, and so have overdue jobs.
    String unit = dice.nextInt(4) == 0 ? "h" : "m";
    for (long id = 1; id <= JOBS; id++) {
      long earlier = 1 + dice.nextLong(id);
      boolean depends =
          dice.nextInt(8) == 0 && bench.scheduler.inspect(bench.now).status(earlier).isPresent();
      bench.submitAs(
          "u" + dice.nextInt(3),
          "queue: %s, count: %s, gang: %s, priority: %s, resources: {cpu: %s, memory: %sGi}, time_limit: %s, node_selector: {%s}, after: [%s]"
              .formatted(
                  "abc".charAt(dice.nextInt(3)),
                  1 + dice.nextInt(3),
                  dice.nextInt(4) == 0,
                  dice.nextInt(4) / 3,
                  1 + dice.nextInt(6),
                  1 + dice.nextInt(14),
                  (5 + dice.nextInt(90)) + unit,
                  dice.nextInt(5) == 0 ? "name: n" + (1 + dice.nextInt(3)) : "",
                  depends ? earlier : ""));
      if (dice.nextInt(20) == 0) {
        bench.step(s -> s.hold(earlier, "ann", bench.now));
      }
      bench.after(dice.nextInt(6) + unit);
    }
    return bench.after("7s");
  }
}
