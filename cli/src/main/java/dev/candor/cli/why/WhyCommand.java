package dev.candor.cli.why;

import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.client.CandorClient;
import dev.candor.model.api.JobView;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "why",
    header = {"candor why 41", "candor why 41 --json"},
    description = {
      "Say why a job waits, when it will start, and what would help.",
      "",
      "Each remedy has been tried on a copy of the scheduler; 'candor update JOB --remedy N' applies one. For a job that runs or has ended, it tells how it waited and how its attempts ended."
    })
public final class WhyCommand extends ClientCommand {
  @Parameters(paramLabel = "JOB", converter = Converters.Name.class, description = "The job's id.")
  private String id = "";

  @Override
  public Integer call() {
    CandorClient client = client();
    print(
        client.why(id),
        why -> {
          JobView job = client.job(id).value();
          context
              .out()
              .line(
                  why.reason() == null
                      ? new Story(context, job, why).text()
                      : new WaitScreen(context, job, why).text());
        });
    return ExitCode.OK;
  }
}
