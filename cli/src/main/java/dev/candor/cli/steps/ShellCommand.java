package dev.candor.cli.steps;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.jobs.ShellFlags;
import dev.candor.cli.jobs.Submission;
import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.client.Step;
import dev.candor.client.UnreachableException;
import dev.candor.model.api.JobView;
import dev.candor.model.job.JobState;
import dev.candor.model.step.StepMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "shell",
    header = {
      "candor shell",
      "candor shell --gpu 1 --time-limit 2h",
      "candor shell --image python:3.13 -- python"
    },
    description = {
      "Wait for room, and open a shell there.",
      "",
      "It is a job of one task, which ends when the shell does, or when this command has gone. This exits with the shell's code."
    })
public final class ShellCommand extends ClientCommand {
  /** An image may lack the user's own. */
  private static final List<String> SHELL =
      List.of("sh", "-c", "exec \"$(command -v \"$SHELL\" || command -v bash || echo sh)\"");

  private static final Duration FOR_THE_END = Duration.ofSeconds(5);

  @Parameters(
      paramLabel = "-- COMMAND",
      hideParamSyntax = true,
      description = "What to run in place of your shell.")
  private List<String> command = new ArrayList<>();

  @Mixin private @Nullable ShellFlags flags;

  private volatile boolean endsByItself;

  @Override
  public Integer call() throws InterruptedException {
    Submission submission = requireNonNull(flags).submission();
    CandorClient client = client();
    try (Cleanup cleanup = new Cleanup(context)) {
      JobView job =
          cleanup.start(
              () -> submission.send(client).value().getFirst(),
              submitted -> leave(client, submitted.id()));
      JobWords.warnAbout(context, job);
      boolean terminal = LocalTerminal.isWhole(context);
      try (Step step = awaitStart(client, job, terminal)) {
        StepMessage.Ended end = attach(job, step, terminal);
        endsByItself = end.exitCode() != null || end.signal() != null;
        return Console.conclude(context, job.id(), end, json);
      }
    }
  }

  private StepMessage.Ended attach(JobView job, Step step, boolean terminal)
      throws InterruptedException {
    try {
      return new Console(context, step, terminal).attach();
    } catch (UnreachableException fault) {
      throw Console.lost(job.id(), fault);
    }
  }

  private Step awaitStart(CandorClient client, JobView job, boolean terminal)
      throws InterruptedException {
    Optional<MainStep> started;
    try (WaitReport _ = new WaitReport(context, client, job)) {
      started =
          MainStep.await(
              context,
              client,
              job.id(),
              Console.request(
                  context, StepMessage.Kind.MAIN, command.isEmpty() ? SHELL : command, terminal));
    }
    if (started.isEmpty()) {
      JobView ended = client.job(job.id()).value();
      throw new Failure(
          JobWords.title(ended)
              + " "
              + (ended.state() == JobState.CANCELLED ? "was " : "")
              + ended.state().code()
              + JobWords.causeOfEnd(ended));
    }
    if (context.err().isTerminal()) {
      context.remark(
          "%s runs on %s; exit the shell to end it"
              .formatted(JobWords.title(job), started.get().node()));
    }
    return started.get().step();
  }

  private void leave(CandorClient client, String job) {
    try {
      if (!endsByItself) {
        client.cancel(job);
      }
      client.awaitJob(job, FOR_THE_END);
    } catch (ClientException _) {
      // Its node and the server each end a job whose client has gone.
    }
  }
}
