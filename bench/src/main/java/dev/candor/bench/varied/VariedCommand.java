package dev.candor.bench.varied;

import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Samples;
import dev.candor.bench.report.Target;
import dev.candor.bench.rig.Daemon;
import dev.candor.bench.rig.Rig;
import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import dev.candor.model.job.JobState;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "varied",
    description =
        "Compare the server's CPU for 200 short tasks beside 10,000 waiting requests that all differ, and that are all alike.")
public final class VariedCommand implements Callable<Integer> {
  private static final int WAITING = 10_000;
  private static final int TASKS = 200;
  private static final int REPEATS = 5;
  private static final double MOST_RATIO = 3;

  @Mixin private Report report = new Report();

  /** In seconds of the server's CPU. */
  private record Bursts(double first, double warm) {}

  @Override
  public Integer call() throws IOException {
    Bursts alike = measure(1);
    Bursts varied = measure(WAITING);
    report.add(
        Figure.of("Beside different requests, first burst", varied.first(), "s")
            .against("equal ones", alike.first())
            .wanting(Target.atMost(MOST_RATIO)));
    report.add(
        Figure.of("The same, warm", varied.warm(), "s")
            .against("equal ones", alike.warm())
            .wanting(Target.atMost(MOST_RATIO)));
    return report.print();
  }

  private static Bursts measure(int shapes) throws IOException {
    try (Rig rig = new Rig()) {
      Daemon server = rig.startServer(Map.of());
      rig.startAgent("n", "cpu=4,memory=64Gi");
      CandorClient client = rig.client();
      client.submit(
          "{command: sleep 3600, time_limit: 1h, grace: 0s, resources: {memory: 60Gi}}", null);
      List<String> waiting =
          IntStream.range(0, WAITING)
              .mapToObj(
                  job ->
                      "{command: 'true', resources: {memory: %dMi}}"
                          .formatted(5_000 + job % shapes))
              .toList();
      client.submit("jobs: " + waiting, null);
      double first = burst(client, server);
      Samples warm = new Samples();
      for (int i = 0; i < REPEATS; i++) {
        warm.add(burst(client, server));
      }
      // The keeper would leave the long task running, and the backlog would start in its place.
      client.drain("n", Duration.ZERO);
      server.await("the long task's end", () -> client.job("1").value().tasks().running() == 0);
      return new Bursts(first, warm.median());
    }
  }

  private static double burst(CandorClient client, Daemon server) {
    double before = server.cost().cpuSeconds();
    String job =
        client
            .submit("{command: [/bin/true], count: %d, time_limit: 1m}".formatted(TASKS), null)
            .value()
            .getFirst()
            .id();
    if (client.awaitJob(job, Duration.ofMinutes(1)).value().state() != JobState.SUCCEEDED) {
      throw new Failure("the short tasks did not succeed within a minute, so the figures are void");
    }
    return server.cost().cpuSeconds() - before;
  }
}
