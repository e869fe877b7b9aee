package dev.candor.cli.run;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Context;
import dev.candor.cli.command.InputFile;
import dev.candor.cli.connect.ClusterFlag;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.daemon.LogFlag;
import dev.candor.cli.jobs.JobFlags;
import dev.candor.cli.jobs.Submission;
import dev.candor.cli.steps.StdinFeed;
import dev.candor.client.CandorClient;
import dev.candor.client.RefusedException;
import dev.candor.model.config.Config;
import dev.candor.model.job.JobSpec;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    header = {
      "candor run --local examples/pipeline.yaml",
      "candor run --local --count 4 -- sh -c 'echo task $CANDOR_TASK'",
      "candor run --queue lab.vision --gpu 1 -- python train.py"
    },
    description = {
      "Submit a job, and show its waits, output and end as they happen.",
      "",
      "A lone task reads this command's stdin. Tasks' stdout goes to stdout; their stderr, and all else, to stderr. It exits with the task's own code; for several tasks, with 0 if all succeeded and else 1. Ctrl-C cancels the jobs."
    })
public final class RunCommand implements Callable<Integer> {
  private final Context context = Context.ofCommand();

  @Option(
      names = "--local",
      description = "Start a server and an agent on this machine for just this run.")
  private boolean local;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "With --local: the configuration. Default: just the queues that the jobs name.")
  private @Nullable String config;

  @Option(
      names = "--resources",
      paramLabel = "LIST",
      description =
          "With --local: what the node offers, such as cpu=2,gpu=1. What is left out is detected.")
  private @Nullable Resources resources;

  @Mixin private @Nullable JobFlags job;
  @Mixin private @Nullable ConnectionFlags connection;
  @Mixin private @Nullable ClusterFlag cluster;
  @Mixin private @Nullable LogFlag log;

  @Override
  public Integer call() throws InterruptedException {
    JobFlags flags = requireNonNull(job);
    if (local && (requireNonNull(connection).isGiven() || requireNonNull(cluster).isGiven())) {
      throw flags.usage(
          "--local starts its own server, so it takes no --server, --ca-file or --cluster");
    }
    if (!local && resources != null) {
      throw flags.usage(
          "--resources describes the node of --local; a task asks with --cpu, --memory, --gpu and --resource");
    }
    if (!local && (config != null || requireNonNull(log).isGiven())) {
      throw flags.usage(
          (config != null ? "--config" : "--log-level") + " is for the server of --local");
    }
    Submission submission =
        flags.submission(
            true,
            () ->
                local
                    ? Optional.empty()
                    : Optional.of(
                        requireNonNull(cluster).confine(requireNonNull(connection).client())));
    try (Cleanup cleanup = new Cleanup(context)) {
      CandorClient client =
          local
              ? startLocal(submission, cleanup)
              : requireNonNull(cluster).confine(requireNonNull(connection).client());
      // Only now, since the job's file or the configuration may have been on stdin.
      Optional<StdinFeed> stdin = stdinFor(submission);
      stdin.ifPresent(feed -> cleanup.start(() -> feed, StdinFeed::close));
      return cleanup
          .start(() -> submit(client, submission, stdin), Run::abandon)
          .follow(local, cleanup::isSignalled);
    }
  }

  private Run submit(CandorClient client, Submission submission, Optional<StdinFeed> stdin) {
    try {
      return new Run(
          context,
          client,
          (stdin.isPresent() ? submission.withStdin() : submission).send(client).value(),
          stdin);
    } catch (RefusedException refusal) {
      if (stdin.isEmpty()
          || !context.readsTerminal()
          || refusal.problem().status() != HttpURLConnection.HTTP_CONFLICT) {
        throw refusal;
      }
      // A pod takes no stdin, and a terminal is no sign that any was meant.
      Run run = submit(client, submission, Optional.empty());
      context.remark("this task cannot read what you type; for that, use 'candor shell'");
      return run;
    }
  }

  private Optional<StdinFeed> stdinFor(Submission submission) throws InterruptedException {
    List<JobSpec> jobs = submission.parse().jobs();
    if (jobs.size() == 1 && jobs.getFirst().takesStdin()) {
      return StdinFeed.of(context);
    }
    if (!context.readsTerminal() && hasInput()) {
      context.warn(
          "stdin is not passed on: it goes only to a single job of one task that is not a service");
    }
    return Optional.empty();
  }

  private boolean hasInput() {
    try {
      return context.in().available() > 0;
    } catch (IOException closed) {
      return false;
    }
  }

  private CandorClient startLocal(Submission submission, Cleanup cleanup)
      throws InterruptedException {
    // Both files are checked before the seconds that a server takes to start.
    String text = LocalCluster.configFor(submission.parse());
    if (config != null) {
      InputFile file = InputFile.read(context, config);
      file.as(Config::parse);
      text = file.text();
    }
    requireNonNull(log).apply(context, LogFlag.Detail.WARN);
    return LocalCluster.start(
        context, cleanup, text, Objects.requireNonNullElse(resources, Resources.NONE));
  }
}
