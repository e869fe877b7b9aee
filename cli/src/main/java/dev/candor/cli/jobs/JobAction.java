package dev.candor.cli.jobs;

import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.connect.Each;
import dev.candor.client.CandorClient;
import dev.candor.client.Reply;
import dev.candor.model.api.JobView;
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

  @Override
  public final Integer call() {
    CandorClient client = client();
    return Each.of(
        context,
        ids,
        id ->
            print(
                act(client, id), job -> context.out().line(JobWords.standing(job, context.out()))));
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
