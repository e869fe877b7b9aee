package dev.candor.cli.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.Advice;
import dev.candor.cli.connect.ClusterFlag;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.jobs.LatestAttempts.Latest;
import dev.candor.cli.output.Gaps;
import dev.candor.cli.output.Sink;
import dev.candor.cli.output.WholeLines;
import dev.candor.client.CandorClient;
import dev.candor.client.LogStream;
import dev.candor.client.RefusedException;
import dev.candor.model.api.JobView;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "logs",
    header = {
      "candor logs 41",
      "candor logs 41 --task 3 --follow",
      "candor logs 41 --all",
      "candor logs 41 --attempt 1 --stream stderr"
    },
    description = {
      "Print a task's output.",
      "",
      "Both of its streams go to stdout: first its stdout, then its stderr. A note on stderr says which task is shown."
    })
public final class LogsCommand implements Callable<Integer> {
  private static final int CHUNK = 64 << 10;

  /** The statuses for output that is unreadable, gone, or on a node that is away. */
  private static final Set<Integer> MISSING = Set.of(404, 410, 503);

  private final Context context = Context.ofCommand();

  @Parameters(paramLabel = "JOB", converter = Converters.Name.class, description = "The job's id.")
  private String id = "";

  @Option(
      names = "--task",
      paramLabel = "N",
      converter = Converters.FromZero.class,
      description = "The task's number. Default: the first that has failed, or else the first.")
  private @Nullable Integer task;

  @Option(names = "--all", description = "Every task that has started, one after another.")
  private boolean all;

  @Option(
      names = "--attempt",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description = "The attempt's number, from 1. Default: the latest.")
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
  @Spec private @Nullable CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (all && (follow || task != null)) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          follow
              ? "--follow takes one task, so leave out --all; 'candor run' follows all of a job's"
              : "give --all or --task, and not both");
    }
    CandorClient client = requireNonNull(cluster).confine(requireNonNull(connection).client());
    if (all) {
      return printAll(client);
    }
    int shown = task == null ? choose(client) : task;
    if (follow) {
      new TaskFollower(context, client, id, shown, stream).follow(attempt);
      return ExitCode.OK;
    }
    return print(client, shown, attempt, context.out()::write) ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private int choose(CandorClient client) {
    JobView job = client.job(id).value();
    int first = job.taskNumbers().get(0);
    if (job.tasks().total() == 1) {
      return first;
    }
    Optional<Latest> failed = LatestAttempts.failed(client, job, attempt);
    context.remark(
        "showing %s of the %s of job %s; --task N shows another, and --all every one"
            .formatted(
                failed.map(Latest::describe).orElse("task " + first),
                Words.count(job.tasks().total(), "task"),
                job.id()));
    return failed.map(Latest::task).orElse(first);
  }

  private int printAll(CandorClient client) throws IOException {
    JobView job = client.job(id).value();
    Collection<Latest> started = LatestAttempts.of(client, id, attempt);
    boolean whole = true;
    for (Latest each : started) {
      context.remark(each.describe() + ":");
      whole &= print(client, each.task(), each.attempt(), new WholeLines(context.out(), ""));
    }
    int rest = job.tasks().total() - started.size();
    if (rest > 0) {
      context.remark(
          "not shown: %s with no attempt%s"
              .formatted(Words.count(rest, "task"), attempt == null ? "" : " " + attempt));
    }
    return whole ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /**
   * Says whether every stream could be had. One that cannot does not keep the next from being
   * printed.
   */
  private boolean print(CandorClient client, int shown, @Nullable Integer number, Sink sink)
      throws IOException {
    Set<String> faults = new LinkedHashSet<>();
    for (OutputStreamName name :
        stream == null ? List.of(OutputStreamName.values()) : List.of(stream)) {
      try {
        print(client, shown, number, name, sink);
      } catch (RefusedException refusal) {
        if (!MISSING.contains(refusal.problem().status())) {
          throw refusal;
        }
        faults.add(Advice.on(refusal));
      }
      sink.end();
    }
    faults.forEach(context::complain);
    return faults.isEmpty();
  }

  /** An answer ends before a gap. Going on only past gaps keeps it from chasing a running task. */
  private void print(
      CandorClient client, int shown, @Nullable Integer number, OutputStreamName name, Sink sink)
      throws IOException {
    long offset = 0;
    do {
      try (LogStream input = client.logs(id, shown, number, name, offset)) {
        if (input.dropped() > 0) {
          sink.end();
          Gaps.tell(context, id, shown, name, input);
          offset += input.dropped();
        } else if (offset > 0) {
          return;
        }
        for (byte[] bytes = input.readNBytes(CHUNK);
            bytes.length > 0;
            bytes = input.readNBytes(CHUNK)) {
          sink.accept(bytes);
          offset += bytes.length;
        }
      }
    } while (offset > 0);
  }
}
