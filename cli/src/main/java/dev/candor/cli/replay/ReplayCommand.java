package dev.candor.cli.replay;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.InputFile;
import dev.candor.cli.command.OutputFile;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.report.ReportCommand;
import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.history.History;
import dev.candor.model.history.JobAction;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import dev.candor.simulator.replay.NewNodes;
import dev.candor.simulator.replay.Proposal;
import dev.candor.simulator.replay.Replay;
import dev.candor.simulator.replay.ReplayReport;
import dev.candor.web.report.ReportPage;
import dev.candor.web.report.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    header = {
      "candor replay --since 7d --config new.yaml",
      "candor replay --add-nodes 4:cpu=64,memory=256Gi --remove-node n7",
      "candor replay --right-size",
      "candor replay --since 30d --export march.yaml"
    },
    description = {
      "Play the cluster's own history under another configuration, with other nodes, or with smaller requests.",
      "",
      "It shows who would wait more or less, and why, and how near a replay of what really happened comes to the real waits. It changes nothing. "
          + ReportCommand.ABOUT_TIMES
    })
public final class ReplayCommand extends ClientCommand {
  private static final Duration USUAL_PERIOD = Duration.ofDays(7);

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "From this moment on. Default: 7 days before the end.")
  private @Nullable Instant since;

  @Option(names = "--until", paramLabel = "TIME", description = "Before this moment. Default: now.")
  private @Nullable Instant until;

  @Option(names = "--config", paramLabel = "FILE", description = "Try this configuration.")
  private @Nullable String config;

  @Option(
      names = "--add-nodes",
      paramLabel = "SPEC",
      converter = NodesConverter.class,
      description =
          "Try with more nodes: COUNT:NODE for copies of one, or COUNT:RESOURCES[:LABELS]. May be repeated.")
  private List<NewNodes> added = new ArrayList<>();

  @Option(
      names = "--remove-node",
      paramLabel = "NAME",
      description = "Try without this node. May be repeated.")
  private List<String> removed = new ArrayList<>();

  @Option(
      names = "--right-size",
      description =
          "Try with each job asking only for what would have been enough; see 'candor waste'.")
  private boolean rightSize;

  @Option(
      names = "--export",
      paramLabel = "FILE",
      description = "Write the history to this file as a scenario, with names hidden.")
  private @Nullable String export;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Also write the comparison and the schedules as one HTML page.")
  private @Nullable String page;

  /** Reads {@code --add-nodes}. */
  public static final class NodesConverter implements ITypeConverter<NewNodes> {
    @Override
    public NewNodes convert(String text) throws Exception {
      return Converters.of(NewNodes::parse).convert(text);
    }
  }

  @Override
  public Integer call() {
    Instant end = Objects.requireNonNullElse(until, context.clock().instant());
    // The server would round a finer time up, which would look like pruning.
    Instant start =
        Objects.requireNonNullElse(since, end.minus(USUAL_PERIOD)).truncatedTo(ChronoUnit.MILLIS);
    if (start.isAfter(end)) {
      throw usage("--since is later than " + (until == null ? "now" : "--until"));
    }
    Proposal proposal =
        new Proposal(
            config == null ? null : InputFile.read(context, config).as(Config::parse),
            added,
            removed,
            rightSize);
    try {
      History history = client().history(start, until).value();
      List<String> warnings = new ArrayList<>();
      if (history.since().isAfter(start)) {
        warnings.add(
            "the history before %s has been deleted (retention), so the replay begins there"
                .formatted(Times.absolute(context, history.since())));
      }
      Replay replay = new Replay(history);
      warningOfUpdates(history).ifPresent(warnings::add);
      warnings.forEach(context::warn);
      Schedule present = new Schedule(proposal.isEmpty() ? "As it was" : "Present");
      Schedule proposed = new Schedule("Proposed");
      ReplayReport report =
          page == null ? replay.play(proposal) : replay.play(proposal, present, proposed);
      if (export != null) {
        OutputFile.of(context, "--export", export, config, page).write(replay.export());
        context.remark("Wrote the history to " + export + ", which 'candor simulate' plays.");
      }
      if (page != null) {
        OutputFile.of(context, "--report", page, config)
            .write(ReportPage.ofReplay(report, warnings, present, proposed));
        context.remark("Wrote the report to " + page + ".");
      }
      if (json) {
        context.out().line(Json.MAPPER.writeValueAsString(report));
      } else {
        new ReplayText(report, context).print();
      }
      return ExitCode.OK;
    } catch (InvalidInput fault) {
      throw new Failure(fault.getMessage());
    }
  }

  private static Optional<String> warningOfUpdates(History history) {
    long updated =
        history.jobs().stream()
            .filter(
                job ->
                    job.actions().stream()
                        .anyMatch(action -> action.kind() == JobAction.Kind.UPDATE))
            .count();
    return updated == 0
        ? Optional.empty()
        : Optional.of(
            Words.count(updated, "job")
                + " changed by 'candor update' cannot start before that change in any replay, so a gain may be understated");
  }
}
