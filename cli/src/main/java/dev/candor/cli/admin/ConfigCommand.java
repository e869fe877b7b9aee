package dev.candor.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.InputFile;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.Advice;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.jobs.DryRunText;
import dev.candor.model.config.Config;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.people.KnownNames;
import dev.candor.model.text.Words;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "config",
    header = {
      "candor config check cluster.yaml",
      "candor config apply cluster.yaml",
      "candor config show"
    },
    description = "Check, apply or show the configuration of queues, pools and preemption.",
    subcommands = {ConfigCommand.Check.class, ConfigCommand.Apply.class, ConfigCommand.Show.class})
public final class ConfigCommand {
  ConfigCommand() {}

  @Command(
      name = "check",
      header = "candor config check cluster.yaml",
      description = {
        "Check a configuration file, with no server.",
        "",
        "Only 'apply' can tell whether it would remove a queue that holds jobs, or names people whom nobody knows."
      })
  static final class Check implements Callable<Integer> {
    private final Context context = Context.ofCommand();

    @Parameters(paramLabel = "FILE", description = "YAML or JSON; - is stdin.")
    private String name = "";

    @Override
    public Integer call() {
      InputFile file = InputFile.read(context, name);
      Config config = file.as(Config::parse);
      KnownNames.of(config.groups()).slips(config.names().toList()).forEach(context::warn);
      List<String> queues = config.allQueues().map(QueueConfig::path).toList();
      context
          .out()
          .line(
              Words.printable(
                  "%s is valid, with %s: %s"
                      .formatted(
                          file.name(), Words.count(queues.size(), "queue"), Words.list(queues))));
      return ExitCode.OK;
    }
  }

  @Command(
      name = "apply",
      header = {"candor config apply cluster.yaml", "candor config apply --dry-run cluster.yaml"},
      description = {
        "Make a file the server's configuration.",
        "",
        "A file that is refused changes nothing."
      })
  static final class Apply extends ClientCommand {
    @Parameters(paramLabel = "FILE", description = "YAML or JSON; - is stdin.")
    private String name = "";

    @Option(
        names = "--dry-run",
        description =
            "Change nothing; show which jobs would start at another time, and which tasks would be stopped.")
    private boolean dryRun;

    @Override
    public Integer call() {
      InputFile file = InputFile.read(context, name);
      Function<InvalidInput, Failure> blame = fault -> Failure.in(file.name(), fault);
      if (dryRun) {
        print(
            Advice.blaming(blame, () -> client().dryRunConfig(file.text())),
            new DryRunText(context)::printEffects);
      } else {
        print(
            Advice.blaming(blame, () -> client().applyConfig(file.text())),
            config -> {
              config.warnings().forEach(context::warn);
              context
                  .out()
                  .line("version " + config.version() + " of the configuration is in force");
            });
      }
      return ExitCode.OK;
    }
  }

  @Command(
      name = "show",
      header = "candor config show > cluster.yaml",
      description = "Print the configuration as it was applied.")
  static final class Show extends ClientCommand {
    @Override
    public Integer call() {
      print(
          client().config(),
          config -> {
            context.out().write(config.text().getBytes(UTF_8));
            if (context.out().isTerminal()) {
              context.remark(
                  "This is version %s, applied by %s %s."
                      .formatted(
                          config.version(),
                          config.appliedBy(),
                          Times.relative(context, config.appliedAt())));
            }
          });
      return ExitCode.OK;
    }
  }
}
