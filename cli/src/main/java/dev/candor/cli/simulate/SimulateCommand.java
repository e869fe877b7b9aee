package dev.candor.cli.simulate;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.InputFile;
import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.event.Event;
import dev.candor.model.text.Json;
import dev.candor.simulator.EventLines;
import dev.candor.simulator.Simulation;
import dev.candor.simulator.forecast.ForecastTrial;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import dev.candor.simulator.scenario.SwfLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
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
      "candor simulate KTH-SP2.swf.gz --config fifo.yaml --json"
    },
    description = {
      "Play a scenario or a workload log through the real scheduler, on a virtual clock.",
      "",
      "It needs no server. The report gives waits by queue, by job size and by reason, utilization, and the work that preemption lost."
    })
public final class SimulateCommand implements Callable<Integer> {
  private final Context context;
  private final ForecastTrial trial = new ForecastTrial();

  @Parameters(
      paramLabel = "FILE",
      description = "A scenario, or a log in the Standard Workload Format (.swf, .swf.gz).")
  private String file = "";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Start with this configuration instead of the scenario's own.")
  private @Nullable String config;

  @Option(
      names = "--events",
      paramLabel = "FILE",
      description = "Write every event to this file, as JSON lines.")
  private @Nullable String events;

  @Option(
      names = "--forecasts",
      description =
          "Also forecast the start of each job that has to wait, and report how far off that was. Much slower.")
  private boolean forecasts;

  @Option(names = "--json", description = "Print the report as JSON.")
  private boolean json;

  SimulateCommand(Context context) {
    this.context = context;
  }

  @Override
  public Integer call() {
    try {
      Scenario scenario = scenario();
      Report report =
          play(
              config == null
                  ? scenario
                  : scenario.withConfig(InputFile.read(context, config).as(Config::parse)));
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

  private Scenario scenario() {
    Path path = context.folder().resolve(file);
    if (!SwfLog.hasItsName(path)) {
      return InputFile.read(context, file, ScenarioFile.MAX_BYTES).as(ScenarioFile::parse);
    }
    try {
      return SwfLog.read(path);
    } catch (IOException fault) {
      throw Failure.cannot("read", file, fault);
    }
  }

  private Report play(Scenario scenario) {
    try (Progress progress = new Progress(context, scenario.jobs().size())) {
      return events == null ? run(scenario, progress) : playInto(events, scenario, progress);
    }
  }

  private Report run(Scenario scenario, Consumer<List<Event>> listener) {
    return forecasts
        ? Simulation.inspect(scenario, trial.andThen((pass, _) -> listener.accept(pass)))
        : Simulation.run(scenario, listener);
  }

  private Report playInto(String name, Scenario scenario, Progress progress) {
    Path path = context.folder().resolve(name);
    try {
      for (String input : config == null ? List.of(file) : List.of(file, config)) {
        if (!input.equals("-")
            && Files.exists(path)
            && Files.isSameFile(path, context.folder().resolve(input))) {
          throw new Failure("--events would overwrite " + input + "; name another file");
        }
      }
      try (Writer writer = Files.newBufferedWriter(path)) {
        return run(scenario, progress.andThen(new EventLines(writer)));
      }
    } catch (IOException fault) {
      throw Failure.cannot("write", name, fault);
    } catch (UncheckedIOException fault) {
      throw Failure.cannot("write", name, requireNonNull(fault.getCause()));
    }
  }
}
