package dev.candor.cli.jobs;

import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.client.CandorClient;
import dev.candor.client.Reply;
import dev.candor.model.api.JobView;
import dev.candor.model.job.JobState;
import dev.candor.model.task.TaskList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "retry",
    header = {"candor retry 41", "candor wait $(candor retry 41 --task 3,5-7)"},
    description = {
      "Submit a job's unsuccessful tasks again, and print the new job's id.",
      "",
      "They keep their numbers and their folder. Inherited variables are not kept, so they get this shell's."
    })
public final class RetryCommand extends ClientCommand {
  @Parameters(paramLabel = "JOB", converter = Converters.Name.class, description = "The job's id.")
  private String id = "";

  @Option(
      names = "--task",
      paramLabel = "LIST",
      description = "These tasks instead, which must have ended, such as 3,5-7.")
  private @Nullable TaskList tasks;

  @Option(
      names = "--force",
      description =
          "Retry even without the job's stdin, and drop dependencies that can no longer be met.")
  private boolean force;

  @Override
  public Integer call() {
    CandorClient client = client();
    boolean inherits = client.job(id).value().inheritEnv();
    Reply<JobView> reply =
        client.retry(id, tasks, new Inherited(context).read(!inherits, () -> true), force);
    print(reply, job -> context.out().line(job.id()));
    JobView job = reply.value();
    context.remark(
        job.state() == JobState.CANCELLED
            ? JobWords.title(job) + " was cancelled at once" + JobWords.cause(job.message())
            : "%s runs %s again%s"
                .formatted(
                    JobWords.title(job),
                    job.taskNumbers().words(),
                    job.inheritEnv() ? ", with this shell's variables" : ""));
    JobWords.warnAbout(context, job);
    return job.state() == JobState.CANCELLED ? ExitCode.SOFTWARE : ExitCode.OK;
  }
}
