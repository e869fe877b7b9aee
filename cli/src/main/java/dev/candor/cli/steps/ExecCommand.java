package dev.candor.cli.steps;

import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.client.CandorClient;
import dev.candor.client.Step;
import dev.candor.client.UnreachableException;
import dev.candor.model.step.StepMessage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "exec",
    header = {
      "candor exec 41 -- nvidia-smi",
      "candor exec 41 --task 3 -- top",
      "tar -c data | candor exec 41 -- tar -x"
    },
    description = {
      "Run a command inside a running task.",
      "",
      "It has the task's account, folder, variables, limits and GPUs, and ends with it. This exits with the command's code, and with --json its last line on stderr tells of the end."
    })
public final class ExecCommand extends ClientCommand {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      converter = Converters.Name.class,
      description = "The job's id.")
  private String id = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "-- COMMAND",
      hideParamSyntax = true,
      description = "A program and its arguments, which no shell sees.")
  private List<String> command = new ArrayList<>();

  @Option(
      names = "--task",
      paramLabel = "N",
      converter = Converters.FromZero.class,
      description = "The task's number. Default: the first that runs.")
  private @Nullable Integer task;

  @Option(
      names = {"-t", "--tty"},
      description =
          "Give the command a terminal. This is the default if stdin, stdout and stderr are terminals.")
  private boolean tty;

  @Option(
      names = {"-T", "--no-tty"},
      description = "Give the command pipes, not a terminal.")
  private boolean noTty;

  @Override
  public Integer call() throws InterruptedException {
    if (tty && noTty) {
      throw usage("choose one of --tty and --no-tty");
    }
    boolean terminal = tty || (!noTty && LocalTerminal.isWhole(context));
    CandorClient client = client();
    try (Step step = client.step(id, task)) {
      return Console.conclude(context, id, run(client, step, terminal), json);
    }
  }

  private StepMessage.Ended run(CandorClient client, Step step, boolean terminal)
      throws InterruptedException {
    step.send(Console.request(context, StepMessage.Kind.EXEC, command, terminal));
    try {
      StepMessage first = step.receive();
      if (first instanceof StepMessage.Started start
          && task == null
          && context.err().isTerminal()
          && client.job(id).value().tasks().total() > 1) {
        context.remark(
            "in task %s, on %s; --task N chooses another".formatted(start.task(), start.node()));
      }
      return first instanceof StepMessage.Ended end
          ? end
          : new Console(context, step, terminal).attach();
    } catch (UnreachableException fault) {
      throw Console.lost(id, fault);
    }
  }
}
