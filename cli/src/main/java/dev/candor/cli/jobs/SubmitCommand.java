package dev.candor.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.client.Reply;
import dev.candor.model.api.JobView;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "submit",
    header = {
      "candor submit --count 8 --cpu 2 --time-limit 1h -- python train.py",
      "candor submit pipeline.yaml",
      "candor wait $(candor submit -- make test)"
    },
    description = {
      "Submit a job, and print its id.",
      "",
      "A file with several jobs is accepted whole or not at all, and gives one id to a line."
    })
public final class SubmitCommand extends ClientCommand {
  @Mixin private @Nullable JobFlags job;

  SubmitCommand(Context context) {
    super(context);
  }

  @Override
  public Integer call() {
    Reply<List<JobView>> reply = requireNonNull(job).submission().send(client(), context.folder());
    print(
        reply,
        jobs ->
            context.out().line(jobs.stream().map(JobView::id).collect(Collectors.joining("\n"))));
    for (JobView accepted : reply.value()) {
      accepted
          .warnings()
          .forEach(warning -> context.warn(JobWords.title(accepted) + ": " + warning));
    }
    return ExitCode.OK;
  }
}
