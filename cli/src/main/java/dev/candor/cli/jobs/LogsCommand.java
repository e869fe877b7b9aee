package dev.candor.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClusterFlag;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.output.Gaps;
import dev.candor.client.CandorClient;
import dev.candor.client.LogStream;
import dev.candor.model.protocol.OutputStreamName;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "logs",
    header = {
      "candor logs 41",
      "candor logs 41 --task 3 --follow",
      "candor logs 41 --attempt 1 --stream stderr"
    },
    description = {
      "Print a task's output.",
      "",
      "Both of its streams go to stdout: first its stdout, then its stderr."
    })
public final class LogsCommand implements Callable<Integer> {
  private static final int CHUNK = 64 << 10;

  private final Context context;

  @Parameters(paramLabel = "JOB", converter = Converters.Name.class, description = "The job's id.")
  private String id = "";

  @Option(
      names = "--task",
      paramLabel = "N",
      converter = Converters.FromZero.class,
      description = "From 0. Default: 0.")
  private int task;

  @Option(
      names = "--attempt",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description = "From 1. Default: the latest.")
  private @Nullable Integer attempt;

  @Option(names = "--stream", paramLabel = "STREAM", description = "Only stdout, or only stderr.")
  private @Nullable OutputStreamName stream;

  @Option(
      names = {"-f", "--follow"},
      description =
          "Wait for the task to start, and print as it writes, through its retries, until it has ended.")
  private boolean follow;

  @Mixin private @Nullable ConnectionFlags connection;
  @Mixin private @Nullable ClusterFlag cluster;

  LogsCommand(Context context) {
    this.context = context;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    CandorClient client = requireNonNull(cluster).confine(requireNonNull(connection).client());
    if (follow) {
      new TaskFollower(context, client, id, task, stream).follow(attempt);
      return ExitCode.OK;
    }
    for (OutputStreamName name :
        stream == null ? List.of(OutputStreamName.values()) : List.of(stream)) {
      print(client, name);
    }
    return ExitCode.OK;
  }

  /** An answer ends before a gap. Going on only past gaps keeps it from chasing a running task. */
  private void print(CandorClient client, OutputStreamName name) throws IOException {
    long offset = 0;
    do {
      try (LogStream input = client.logs(id, task, attempt, name, offset)) {
        if (input.dropped() > 0) {
          Gaps.tell(context, id, task, name, input.dropped());
          offset += input.dropped();
        } else if (offset > 0) {
          return;
        }
        for (byte[] bytes = input.readNBytes(CHUNK);
            bytes.length > 0;
            bytes = input.readNBytes(CHUNK)) {
          context.out().write(bytes);
          offset += bytes.length;
        }
      }
    } while (offset > 0);
  }
}
