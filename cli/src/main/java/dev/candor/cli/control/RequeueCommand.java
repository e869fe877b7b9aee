package dev.candor.cli.control;

import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.connect.Retries;
import dev.candor.cli.jobs.JobWords;
import dev.candor.client.CandorClient;
import dev.candor.model.task.TaskList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "requeue",
    header = {"candor requeue 41", "candor requeue 41 --task 3", "candor requeue"},
    description = {
      "Stop running tasks, and put them back in the queue.",
      "",
      "They run again whatever their exit code, without using up a retry. Inside a task, with no JOB, it requeues that task."
    })
public final class RequeueCommand extends ClientCommand {
  @Parameters(
      paramLabel = "JOB",
      arity = "0..1",
      converter = Converters.Name.class,
      description = "The job's id.")
  private @Nullable String id;

  @Option(
      names = "--task",
      paramLabel = "LIST",
      description = "Only these tasks, such as 3,5-7. A gang is always requeued whole.")
  private @Nullable TaskList tasks;

  @Override
  public Integer call() throws InterruptedException {
    String job =
        id != null
            ? id
            : context
                .variable("CANDOR_JOB")
                .orElseThrow(() -> usage("give a job's id; it can be left out only inside a task"));
    TaskList chosen =
        id != null || tasks != null
            ? tasks
            : context
                .variable("CANDOR_TASK")
                .filter(number -> number.matches("\\d{1,7}"))
                .map(TaskList::parse)
                .orElseThrow(() -> usage("CANDOR_TASK is not set, so give --task"));
    CandorClient client = client();
    // A task's own request cannot hit a later attempt, so it may be repeated.
    boolean own = context.variable("CANDOR_JOB").filter(job::equals).isPresent();
    print(
        own
            ? new Retries(context).ask(() -> client.requeue(job, chosen))
            : client.requeue(job, chosen),
        view ->
            context
                .out()
                .line(
                    JobWords.title(view)
                        + " is being requeued"
                        + (chosen == null || view.gang() || view.tasks().total() == 1
                            ? ""
                            : " in "
                                + chosen.words()
                                + (chosen.size() > 1 ? ", where they run" : ""))));
    return ExitCode.OK;
  }
}
