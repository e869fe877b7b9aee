package dev.candor.cli.control;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.jobs.JobWords;
import dev.candor.model.task.TaskList;
import dev.candor.model.task.TaskSignal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "signal",
    header = {"candor signal 41 USR1", "candor signal 41 TERM --task 3,5-7"},
    description = {
      "Send a signal to a job's running tasks.",
      "",
      "One that ends or halts programs, such as TERM, INT or STOP, goes to all of a task's processes. Any other goes to those that handle it, or to all if none does."
    })
public final class SignalCommand extends ClientCommand {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      converter = Converters.Name.class,
      description = "The job's id.")
  private String id = "";

  @Parameters(index = "1", paramLabel = "SIGNAL", description = "Its name or number, such as USR1.")
  private @Nullable TaskSignal signal;

  @Option(names = "--task", paramLabel = "LIST", description = "Only these tasks, such as 3,5-7.")
  private @Nullable TaskList tasks;

  @Override
  public Integer call() {
    print(
        client().signal(id, requireNonNull(signal), tasks),
        job ->
            context
                .out()
                .line(
                    "SIG%s was sent to %s".formatted(signal, JobWords.title(job))
                        + (tasks == null ? "" : ", in " + tasks.words())));
    return ExitCode.OK;
  }
}
