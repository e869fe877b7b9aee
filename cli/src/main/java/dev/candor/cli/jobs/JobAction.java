package dev.candor.cli.jobs;

import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.connect.Each;
import dev.candor.client.CandorClient;
import dev.candor.client.Reply;
import dev.candor.model.api.JobView;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that change jobs, and say how each stands afterwards. */
public abstract sealed class JobAction extends ClientCommand {
  @Parameters(
      paramLabel = "JOB",
      arity = "1..*",
      converter = Converters.Name.class,
      description = "The jobs' ids.")
  private List<String> ids = new ArrayList<>();

  abstract Reply<JobView> act(CandorClient client, String id);

  String describe(JobView job) {
    return JobWords.standing(job, context.out());
  }

  @Override
  public final Integer call() {
    CandorClient client = client();
    return Each.of(
        context, ids, id -> print(act(client, id), job -> context.out().line(describe(job))));
  }

  @Command(
      name = "cancel",
      header = "candor cancel 41 42",
      description = {
        "Cancel jobs.",
        "",
        "Running tasks get SIGTERM, and SIGKILL after their grace period. A job that has ended stays as it is."
      })
  public static final class Cancel extends JobAction {
    @Override
    Reply<JobView> act(CandorClient client, String id) {
      return client.cancel(id);
    }

    @Override
    String describe(JobView job) {
      return job.state().hasEnded()
          ? super.describe(job)
          : JobWords.title(job)
              + " is being cancelled: "
              + Words.count(job.tasks().running(), "task")
              + " still to stop";
    }
  }

  @Command(
      name = "hold",
      header = "candor hold 41",
      description = {"Keep jobs from starting more tasks.", "", "Tasks that are running go on."})
  public static final class Hold extends JobAction {
    @Override
    Reply<JobView> act(CandorClient client, String id) {
      return client.hold(id);
    }
  }

  @Command(
      name = "release",
      header = "candor release 41",
      description = "Let held jobs start tasks again.")
  public static final class Release extends JobAction {
    @Override
    Reply<JobView> act(CandorClient client, String id) {
      return client.release(id);
    }
  }
}
