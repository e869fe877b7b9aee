package dev.candor.cli.simulate;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.InputFile;
import dev.candor.cli.command.OutputFile;
import dev.candor.cli.replay.ReplayCommand;
import dev.candor.importers.slurm.SacctLog;
import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.event.Event;
import dev.candor.model.text.Json;
import dev.candor.scheduler.Inspector;
import dev.candor.simulator.EventLines;
import dev.candor.simulator.Simulation;
import dev.candor.simulator.Watcher;
import dev.candor.simulator.forecast.ForecastTrial;
import dev.candor.simulator.replay.NewNodes;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import dev.candor.simulator.scenario.SwfLog;
import dev.candor.web.report.ReportPage;
import dev.candor.web.report.Schedule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "simulate",
    header = {
      "candor simulate examples/scenario.yaml",
      "candor simulate KTH-SP2.swf.gz --config fifo.yaml --json",
      "candor simulate sacct.txt --nodes 40:cpu=64,memory=256Gi"
    },
    description = {
      "Play a scenario or a workload log through the real scheduler, on a virtual clock.",
      "",
      "It needs no server. The report gives waits by queue, by job size and by reason, utilization, and the work that preemption lost."
    })
public final class SimulateCommand implements Callable<Integer> {
  private final Context context = Context.ofCommand();
  private final ForecastTrial trial = new ForecastTrial();

  @Parameters(
      paramLabel = "FILE",
      description =
          "A scenario, a log in the Standard Workload Format (.swf, .swf.gz), or what sacct --parsable2 prints.")
  private String file = "";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Start with this configuration instead of the scenario's own.")
  private @Nullable String config;

  @Option(
      names = "--nodes",
      paramLabel = "SPEC",
      converter = ReplayCommand.NodesConverter.class,
      description =
          "With sacct's output: the cluster, as COUNT:RESOURCES[:LABELS]. May be repeated.")
  private List<NewNodes> nodes = new ArrayList<>();

  @Option(
      names = "--events",
      paramLabel = "FILE",
      description = "Write every event to this file, as JSON lines.")
  private @Nullable String events;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description =
          "Also write the figures and the schedule as one HTML page. With --config, it compares the two configurations.")
  private @Nullable String page;

  @Option(
      names = "--forecasts",
      description =
          "Also forecast the start of each job that has to wait, and report how far off that was. Much slower.")
  private boolean forecasts;

  @Option(names = "--json", description = "Print the report as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    try {
      Workload workload = workload();
      Scenario own = workload.own();
      Scenario scenario =
          config == null
              ? own
              : workload.under().apply(InputFile.read(context, config).as(Config::parse));
      Report report =
          page == null ? play(scenario, Watcher.NONE) : playAndDraw(page, own, scenario);
      if (json) {
        ObjectNode tree = Json.MAPPER.valueToTree(report);
        context
            .out()
            .line(
                Json.MAPPER.writeValueAsString(
                    forecasts ? tree.putPOJO("forecasts", trial.score()) : tree));
      } else {
        new ReportText(report, forecasts ? trial.score() : null, context.out()).print();
      }
      return ExitCode.OK;
    } catch (InvalidInput fault) {
      throw Failure.in(file, fault);
    }
  }

  /** A file's own scenario, and the way to play it under another configuration. */
  private record Workload(Scenario own, Function<Config, Scenario> under) {
    Workload(Scenario own) {
      this(own, own::withConfig);
    }
  }

  private Workload workload() {
    Path path = context.folder().resolve(file);
    InputFile input =
        SwfLog.hasItsName(path) ? null : InputFile.read(context, file, ScenarioFile.MAX_BYTES);
    if (input != null && SacctLog.isOne(input.text())) {
      SacctScenario history = new SacctScenario(input.as(SacctLog::parse), nodes);
      Scenario own = history.under(history.queueForEachPartition());
      history.remarks().forEach(context::remark);
      return new Workload(own, history::under);
    }
    if (!nodes.isEmpty()) {
      throw new Failure("--nodes is for the output of sacct; this file gives its own");
    }
    if (input != null) {
      return new Workload(input.as(ScenarioFile::parse));
    }
    try {
      return new Workload(SwfLog.read(path));
    } catch (IOException fault) {
      throw Failure.cannot("read", file, fault);
    }
  }

  private Report play(Scenario scenario, Watcher watcher) {
    try (Progress progress = new Progress(context, scenario.jobs().size())) {
      return events == null
          ? run(scenario, progress, watcher)
          : playInto(
              OutputFile.of(context, "--events", events, file, config),
              scenario,
              progress,
              watcher);
    }
  }

  private Report run(Scenario scenario, Consumer<List<Event>> listener, Watcher watcher) {
    BiConsumer<List<Event>, Inspector> told = (pass, _) -> listener.accept(pass);
    return Simulation.inspect(scenario, forecasts ? trial.andThen(told) : told, watcher);
  }

  private Report playInto(
      OutputFile target, Scenario scenario, Consumer<List<Event>> listener, Watcher watcher) {
    try (Writer writer = Files.newBufferedWriter(target.path())) {
      return run(scenario, listener.andThen(new EventLines(writer)), watcher);
    } catch (IOException fault) {
      throw Failure.cannot("write", target.name(), fault);
    } catch (UncheckedIOException fault) {
      throw Failure.cannot("write", target.name(), requireNonNull(fault.getCause()));
    }
  }

  /** With {@code --config}, it plays the scenario as it stands too, to compare the two. */
  private Report playAndDraw(String name, Scenario own, Scenario scenario) {
    OutputFile target = OutputFile.of(context, "--report", name, file, config, events);
    Schedule schedule =
        new Schedule(config == null ? "Result" : "With " + Path.of(config).getFileName());
    Report report = play(scenario, schedule);
    List<Schedule> runs = new ArrayList<>();
    if (config != null) {
      try {
        runs.add(Schedule.play("Its own configuration", own));
      } catch (InvalidInput fault) {
        context.warn(
            "the report has no comparison, since the scenario does not play without --config: "
                + fault.getMessage());
      }
    }
    runs.add(schedule);
    target.write(
        ReportPage.ofSimulation(
            file.equals("-") ? "Simulation" : "Simulation of " + Path.of(file).getFileName(),
            runs));
    context.remark("Wrote the report to " + name + ".");
    return report;
  }
}
