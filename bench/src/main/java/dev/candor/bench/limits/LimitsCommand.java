package dev.candor.bench.limits;

import static java.util.Objects.requireNonNull;

import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Samples;
import dev.candor.bench.report.Target;
import dev.candor.bench.rig.Daemon;
import dev.candor.bench.rig.Rig;
import dev.candor.cli.command.Converters;
import dev.candor.client.CandorClient;
import dev.candor.model.api.Role;
import dev.candor.model.protocol.OutputStreamName;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "limits",
    description =
        "Time one user's submits while another tries every stated limit at once, in a heap of 256 MiB.")
public final class LimitsCommand implements Callable<Integer> {
  private static final Map<String, String> SMALL = Map.of("CANDOR_JAVA_OPTS", "-Xmx256m");
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int FIRST_SERVER_FAULT = 500;

  @Option(
      names = "--seconds",
      converter = Converters.FromOne.class,
      description = "How long it lasts. Default: 45.")
  private int seconds = 45;

  @Mixin private Report report = new Report();

  /** What the other user meets. */
  private record Waits(Samples submits, Samples reads) {}

  @Override
  public Integer call() throws IOException {
    try (Rig rig = new Rig()) {
      Daemon server = rig.startServer(SMALL);
      Daemon agent = rig.startAgent("n", "cpu=4");
      // Both are admins, so that their tasks need no account and one can apply queues.
      String token = requireNonNull(rig.client().createToken("greedy", Role.ADMIN).value().token());
      CandorClient greedy = new CandorClient(rig.address(), token);
      CandorClient other = rig.client();
      String talkative = run(greedy, "head -c 30000000 /dev/zero; sleep 3600");
      String brief = run(other, "echo hi; sleep 3600");
      Waits calm = measure(other, brief, 5);

      Samples applying = new Samples();
      applying.time(() -> greedy.applyConfig(LimitProbe.queues()));
      report.add(Figure.of("Applying 10,000 queues", applying.median(), "ms"));
      String tail = greedy.submit(LimitProbe.chain(), null).value().getLast().id();
      Report.progress("Trying every limit...");
      Siege siege = new Siege(rig.address(), token, LimitProbe.all(tail), talkative);
      try (siege) {
        compare(measure(other, brief, seconds), calm);
      } finally {
        Stream.of(server, agent)
            .flatMap(daemon -> daemon.log().lines())
            .filter(line -> line.contains("ERROR") || line.contains("WARN"))
            .limit(5)
            .forEach(Report::progress);
      }
      siege.answers().forEach(report::note);
      report.add(
          Figure.of("Answers of 5xx, or none", faults(siege), "requests")
              .wanting(Target.atMost(0)));
      report.add(
          Figure.of(
                  "The server's errors",
                  (double) server.log().lines().filter(line -> line.contains("ERROR")).count(),
                  "lines")
              .wanting(Target.atMost(0)));

      report.add(Figure.of("The server's peak memory", server.cost().peakResidentMib(), "MiB"));
      report.add(Figure.of("The agent's peak memory", agent.cost().peakResidentMib(), "MiB"));
      restart(rig, server, tail);
    }
    return report.print();
  }

  private static String run(CandorClient client, String command) {
    String job = client.submit("command: " + command, null).value().getFirst().id();
    while (client.attempts(job, null, null).all().value().items().stream()
        .allMatch(attempt -> attempt.workdir() == null)) {
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return job;
  }

  private static Waits measure(CandorClient client, String job, int seconds) {
    Waits waits = new Waits(new Samples(), new Samples());
    long end = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
    while (System.nanoTime() - end < 0) {
      waits.submits().time(() -> client.submit("command: 'true'", null));
      waits.reads().time(() -> read(client, job));
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    return waits;
  }

  private static void read(CandorClient client, String job) {
    try (InputStream output = client.logs(job, 0, null, OutputStreamName.STDOUT, 0)) {
      output.transferTo(OutputStream.nullOutputStream());
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  private void compare(Waits besieged, Waits calm) {
    report.add(
        Figure.of("Another user's submit, median", besieged.submits().median(), "ms")
            .against("before", calm.submits().median()));
    report.add(Figure.of("The same, 95th percentile", besieged.submits().quantile(0.95), "ms"));
    report.add(Figure.of("The same, slowest", besieged.submits().quantile(1), "ms"));
    report.add(
        Figure.of("Their read of output, median", besieged.reads().median(), "ms")
            .against("before", calm.reads().median()));
    report.add(Figure.of("The same, slowest read", besieged.reads().quantile(1), "ms"));
  }

  private static int faults(Siege siege) {
    return siege.answers().values().stream()
        .flatMap(counts -> counts.entrySet().stream())
        .filter(count -> count.getKey() == Siege.UNANSWERED || count.getKey() >= FIRST_SERVER_FAULT)
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  private void restart(Rig rig, Daemon server, String job) throws IOException {
    server.kill();
    long killed = System.nanoTime();
    rig.startServer(SMALL);
    rig.client().cancel(job);
    report.add(
        Figure.of(
            "From kill -9 to a cancel, with the same heap",
            (System.nanoTime() - killed) / 1e9,
            "s"));
  }
}
