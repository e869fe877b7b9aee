package dev.candor.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.connect.ClientCommand;
import dev.candor.client.Reply;
import dev.candor.model.api.JobView;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "submit",
    header = {
      "candor submit --count 8 --cpu 2 --time-limit 1h -- python train.py",
      "candor submit pipeline.yaml",
      "candor submit --sbatch=--array=1-10 train.sh",
      "candor submit --dry-run --gpu 8 -- python train.py",
      "candor wait $(candor submit -- make test)"
    },
    description = {
      "Submit a job, and print its id.",
      "",
      "A file with several jobs is accepted whole or not at all, and gives one id to a line."
    })
public final class SubmitCommand extends ClientCommand {
  @Option(
      names = "--dry-run",
      description =
          "Submit nothing; show where and when it would start, which tasks it would stop, and the work that they would lose.")
  private boolean dryRun;

  @Mixin private @Nullable JobFlags job;

  @Override
  public Integer call() {
    Submission submission = requireNonNull(job).submission(false, () -> Optional.of(client()));
    if (dryRun) {
      print(submission.dryRun(client()), new DryRunText(context)::printNewJobs);
      return ExitCode.OK;
    }
    Reply<List<JobView>> reply = submission.send(client());
    print(
        reply,
        jobs ->
            context.out().line(jobs.stream().map(JobView::id).collect(Collectors.joining("\n"))));
    reply.value().forEach(accepted -> JobWords.warnAbout(context, accepted));
    return ExitCode.OK;
  }
}
