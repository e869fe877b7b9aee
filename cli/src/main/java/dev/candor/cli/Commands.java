package dev.candor.cli;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.admin.ChangesCommand;
import dev.candor.cli.admin.ConfigCommand;
import dev.candor.cli.admin.LoginCommand;
import dev.candor.cli.admin.LogoutCommand;
import dev.candor.cli.admin.TokenCommand;
import dev.candor.cli.admin.WhoamiCommand;
import dev.candor.cli.backup.BackupCommand;
import dev.candor.cli.backup.RestoreCommand;
import dev.candor.cli.cluster.DrainCommand;
import dev.candor.cli.cluster.NodesCommand;
import dev.candor.cli.cluster.QueuesCommand;
import dev.candor.cli.cluster.RemoveCommand;
import dev.candor.cli.cluster.ResumeCommand;
import dev.candor.cli.cluster.WindowCommand;
import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import dev.candor.cli.control.CancelCommand;
import dev.candor.cli.control.RequeueCommand;
import dev.candor.cli.control.SignalCommand;
import dev.candor.cli.daemon.AgentCommand;
import dev.candor.cli.daemon.LogFlag;
import dev.candor.cli.daemon.RouterCommand;
import dev.candor.cli.daemon.ServerCommand;
import dev.candor.cli.daemon.UpCommand;
import dev.candor.cli.daemon.VouchCommand;
import dev.candor.cli.federation.ClustersCommand;
import dev.candor.cli.federation.MoveCommand;
import dev.candor.cli.federation.PolicyCommand;
import dev.candor.cli.imports.ImportCommand;
import dev.candor.cli.jobs.JobAction;
import dev.candor.cli.jobs.JobsCommand;
import dev.candor.cli.jobs.LogsCommand;
import dev.candor.cli.jobs.RetryCommand;
import dev.candor.cli.jobs.StatusCommand;
import dev.candor.cli.jobs.SubmitCommand;
import dev.candor.cli.jobs.UpdateCommand;
import dev.candor.cli.jobs.WaitCommand;
import dev.candor.cli.preemptions.PreemptionsCommand;
import dev.candor.cli.replay.ReplayCommand;
import dev.candor.cli.run.RunCommand;
import dev.candor.cli.simulate.SimulateCommand;
import dev.candor.cli.slurm.SlurmCommandsCommand;
import dev.candor.cli.steps.ExecCommand;
import dev.candor.cli.steps.ForwardCommand;
import dev.candor.cli.steps.ShellCommand;
import dev.candor.cli.usage.UsageCommand;
import dev.candor.cli.usage.WasteCommand;
import dev.candor.cli.why.WhyCommand;
import dev.candor.model.api.Role;
import dev.candor.model.api.RoutingPolicy;
import dev.candor.model.job.JobState;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskList;
import dev.candor.model.task.TaskSignal;
import dev.candor.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParseResult;

/**
 * Candor's own commands, as picocli reads them. The JVM caches none of picocli's classes, which are
 * built for Java 5, so Slurm's commands never load this one.
 */
public final class Commands {

  /** In the order of the help. Each is a {@code Callable<Integer>}, or only has subcommands. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          UpCommand.class,
          ServerCommand.class,
          AgentCommand.class,
          RouterCommand.class,
          VouchCommand.class,
          SubmitCommand.class,
          JobsCommand.class,
          StatusCommand.class,
          WhyCommand.class,
          UpdateCommand.class,
          WaitCommand.class,
          LogsCommand.class,
          ExecCommand.class,
          ShellCommand.class,
          ForwardCommand.class,
          CancelCommand.class,
          SignalCommand.class,
          RequeueCommand.class,
          RetryCommand.class,
          JobAction.Hold.class,
          JobAction.Release.class,
          NodesCommand.class,
          DrainCommand.class,
          ResumeCommand.class,
          RemoveCommand.class,
          WindowCommand.class,
          QueuesCommand.class,
          PreemptionsCommand.class,
          UsageCommand.class,
          WasteCommand.class,
          ConfigCommand.class,
          TokenCommand.class,
          ChangesCommand.class,
          LoginCommand.class,
          LogoutCommand.class,
          WhoamiCommand.class,
          ClustersCommand.class,
          PolicyCommand.class,
          MoveCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          ImportCommand.class,
          SlurmCommandsCommand.class,
          SimulateCommand.class,
          ReplayCommand.class,
          CompletionCommand.class);

  private Commands() {}

  static int run(Context context, String... arguments) throws Exception {
    // "candor help run" means "candor run --help".
    String[] words =
        arguments.length > 0 && arguments[0].equals("help")
            ? Stream.concat(Arrays.stream(arguments).skip(1), Stream.of("--help"))
                .toArray(String[]::new)
            : arguments;
    return execute(context, parser(context, words.length == 0 ? "" : words[0]).parseArgs(words));
  }

  private static int execute(Context context, ParseResult parsed) throws Exception {
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine command = path.getLast();
    if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      context.out().line(HelpText.of(command, context.out()));
      return ExitCode.OK;
    }
    if (parsed.isVersionHelpRequested()) {
      context.out().line(parsed.commandSpec().version()[0]);
      return ExitCode.OK;
    }
    if (command.getCommand() instanceof Callable<?> callable) {
      return (Integer) requireNonNull(callable.call());
    }
    context.err().line(HelpText.of(command, context.err()));
    return ExitCode.USAGE;
  }

  /** It knows the command that {@code first} names, or all if that is none. */
  public static CommandLine parser(Context context, String first) {
    // picocli would warn of a lone quote in a value, though it passes the value on rightly.
    CommandLine.tracer().setLevel(CommandLine.TraceLevel.OFF);
    CommandLine.IFactory factory = context::create;
    CommandLine parser = new CommandLine(new RootCommand(), factory);
    // Describing every command to the parser would slow each start.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(first))
            .limit(1)
            .toList();
    for (Class<?> type : named.isEmpty() ? COMMANDS : named) {
      parser.addSubcommand(new CommandLine(type, factory));
    }
    return parser
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(LogFlag.Detail.class, Converters.choice(LogFlag.Detail.class))
        .registerConverter(JobState.class, Converters.choice(JobState.class))
        .registerConverter(RoutingPolicy.class, Converters.choice(RoutingPolicy.class))
        .registerConverter(Role.class, Converters.choice(Role.class))
        .registerConverter(OutputStreamName.class, Converters.choice(OutputStreamName.class))
        .registerConverter(Instant.class, Converters.of(text -> Times.parse(context.clock(), text)))
        .registerConverter(TaskList.class, Converters.of(TaskList::parseRanges))
        .registerConverter(TaskSignal.class, Converters.of(TaskSignal::parse))
        .registerConverter(Duration.class, Converters.of(Durations::parse))
        .registerConverter(Resources.class, Converters.of(Resources::parse));
  }
}
