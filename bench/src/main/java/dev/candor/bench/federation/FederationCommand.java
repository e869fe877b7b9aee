package dev.candor.bench.federation;

import static java.util.Objects.requireNonNull;

import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Samples;
import dev.candor.bench.rig.Rig;
import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import dev.candor.model.api.JobView;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Json;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "federation",
    description =
        "Compare routing policies on three uneven clusters, and time a router's part of a request.")
public final class FederationCommand implements Callable<Integer> {
  private static final SortedMap<String, Integer> CORES =
      new TreeMap<>(Map.of("large", 16, "medium", 8, "small", 4));
  private static final double LOAD = 0.85;
  private static final int WARM_UP = 100;
  private static final int TIMED = 200;

  @Option(names = "--seconds", description = "How long jobs arrive under each policy. Default: 50.")
  private int seconds = 50;

  @Option(names = "--seed", description = "Chooses the jobs. Default: 1.")
  private long seed = 1;

  @Mixin private Report report = new Report();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (seconds < 1) {
      throw new Failure("--seconds is at least 1");
    }
    try (PrivatePostgres postgres = PrivatePostgres.startDurable();
        Rig large = new Rig();
        Rig medium = new Rig();
        Rig small = new Rig();
        Rig front = new Rig()) {
      String database = postgres.newDatabase();
      Report.progress("starting a router and three clusters");
      front.startRouter(postgres.environment(), "--federation", database);
      Iterator<Rig> rigs = List.of(large, medium, small).iterator();
      for (Map.Entry<String, Integer> cluster : CORES.entrySet()) {
        Rig rig = rigs.next();
        rig.startServer(
            postgres.environment(), "--federation", database, "--cluster", cluster.getKey());
        rig.startAgent("n1", "cpu=" + cluster.getValue());
      }
      comparePolicies(front.client());
      timeRequests(front.client(), large.client());
    }
    return report.print();
  }

  private void comparePolicies(CandorClient router) throws InterruptedException {
    List<Arrivals.Arrival> jobs =
        Arrivals.of(
            seed,
            Duration.ofSeconds(seconds),
            CORES.values().stream().mapToInt(Integer::intValue).sum(),
            LOAD);
    report.note("cores", CORES);
    report.note(
        "jobs",
        "%s over %s s, asking for %s%% of the cores; seed %s"
            .formatted(jobs.size(), seconds, Math.round(100 * LOAD), seed));
    // It goes first, and so gets no past runs to forecast from, and no warm JVMs.
    List<Double> soonest = waits(router, "policy: soonest_start", jobs);
    List<Double> weighted = waits(router, weightedPolicy(), jobs);
    report.add(
        Figure.of("Mean wait, soonest start", mean(soonest), "s")
            .against("weighted by cores", mean(weighted)));
    report.add(
        Figure.of("Longest wait, soonest start", Collections.max(soonest), "s")
            .against("weighted by cores", Collections.max(weighted)));
  }

  private static String weightedPolicy() {
    return Json.MAPPER.writeValueAsString(Map.of("policy", "weighted", "clusters", CORES));
  }

  /**
   * In seconds, from the moment at which each was due to be submitted, so that the choice's own
   * time counts.
   */
  private static List<Double> waits(CandorClient router, String policy, List<Arrivals.Arrival> jobs)
      throws InterruptedException {
    Report.progress(
        "routing by " + router.federation().setPolicy(null, policy).value().policy().code());
    Instant began = Instant.now();
    Map<String, Instant> due = new LinkedHashMap<>();
    for (Arrivals.Arrival job : jobs) {
      Instant moment = began.plus(job.at());
      Thread.sleep(Duration.between(Instant.now(), moment));
      due.put(router.submit(job.file(), null).value().getFirst().id(), moment);
    }
    return due.entrySet().stream()
        .map(
            job ->
                Duration.between(
                            job.getValue(),
                            requireNonNull(succeeded(router, job.getKey()).startedAt()))
                        .toMillis()
                    / 1e3)
        .toList();
  }

  private static JobView succeeded(CandorClient client, String id) {
    JobView job = client.awaitJob(id, Duration.ofMinutes(1)).value();
    if (job.state() != JobState.SUCCEEDED) {
      throw new Failure("job %s has not succeeded, but is %s".formatted(id, job.state().code()));
    }
    return job;
  }

  private static double mean(List<Double> values) {
    return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
  }

  private void timeRequests(CandorClient router, CandorClient direct) {
    Report.progress("timing requests");
    for (String policy : List.of("policy: soonest_start", weightedPolicy())) {
      String name = router.federation().setPolicy(null, policy).value().policy().code();
      compare("Submit, " + name, timer -> submit(router, timer), timer -> submit(direct, timer));
    }
    String job =
        router.inCluster("large").submit("command: ['true']", null).value().getFirst().id();
    String number = Long.toString(JobId.parse(job).orElseThrow().number());
    compare(
        "Status",
        timer -> timer.time(() -> router.job(job)),
        timer -> timer.time(() -> direct.job(number)));
  }

  /** The task's run is kept out of this request's time, and out of the next one's. */
  private static void submit(CandorClient client, Samples timer) {
    List<JobView> jobs = new ArrayList<>();
    timer.time(() -> jobs.addAll(client.submit("command: ['true']", null).value()));
    succeeded(client, jobs.getFirst().id());
  }

  /** The two take turns, so that both meet the same machine. */
  private void compare(String name, Consumer<Samples> routed, Consumer<Samples> direct) {
    Samples through = new Samples();
    Samples straight = new Samples();
    for (int round = 0; round < WARM_UP + TIMED; round++) {
      routed.accept(round < WARM_UP ? new Samples() : through);
      direct.accept(round < WARM_UP ? new Samples() : straight);
    }
    report.add(
        Figure.of(name + ", median", through.median(), "ms").against("direct", straight.median()));
    report.add(
        Figure.of(name + ", 95th percentile", through.quantile(0.95), "ms")
            .against("direct", straight.quantile(0.95)));
  }
}
