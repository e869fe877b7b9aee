package dev.candor.bench.sick;

import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Target;
import dev.candor.model.attempt.Blame;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sick",
    description = "Simulate sick nodes among broken jobs, with and without blame_nodes.")
public final class SickCommand implements Callable<Integer> {
  @Option(names = "--nodes", description = "Of 8 cores each; 1000 by default.")
  private int nodes = 1_000;

  @Option(names = "--days", description = "30 by default.")
  private int days = 30;

  @Option(names = "--seed", description = "1 by default.")
  private long seed = 1;

  @Mixin private Report report = new Report();

  @Override
  public Integer call() {
    Score on = Month.play(seed, nodes, Duration.ofDays(days), true);
    Score off = Month.play(seed, nodes, Duration.ofDays(days), false);
    report.note(
        "simulated",
        "%s nodes for %s days, seed %s, %s attempts".formatted(nodes, days, seed, on.attempts));
    for (Month.Cause cause : List.of(Month.Cause.NODE, Month.Cause.JOB, Month.Cause.OUTAGE)) {
      report.note(
          "verdicts where the cause was " + cause.name().toLowerCase(Locale.ROOT),
          Words.list(
              Stream.of(Blame.values())
                  .map(blame -> on.count(blame, cause::equals) + " " + blame.code())
                  .toList()));
    }
    report.note(
        "suspensions",
        "%s, of which %s hit a sound node".formatted(on.suspensions, on.wrongSuspensions));
    report.add(
        Figure.of(
                "Verdicts on a node that are right",
                on.precision(Blame.NODE, Month.Cause.NODE),
                "%")
            .wanting(Target.atLeast(95)));
    report.add(
        Figure.of(
            "Verdicts on a job that are right", on.precision(Blame.JOB, Month.Cause.JOB), "%"));
    report.add(
        Figure.of("Work lost to sick nodes", on.lostCoreHours, "core-hours")
            .against("turned off", off.lostCoreHours)
            .wanting(Target.atMost(0.2)));
    report.add(
        Figure.of("Tasks that they failed for good", (double) on.lostTasks, "tasks")
            .against("turned off", (double) off.lostTasks));
    return report.print();
  }
}
