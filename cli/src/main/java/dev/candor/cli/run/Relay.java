package dev.candor.cli.run;

import dev.candor.cli.command.Context;
import dev.candor.cli.output.AttemptOutput;
import dev.candor.cli.output.Sink;
import dev.candor.cli.output.WholeLines;
import dev.candor.cli.terminal.Output;
import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.OutputStreamName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Passes the output of a run's attempts on to stdout and stderr. */
final class Relay {
  private record Open(AttemptView attempt, AttemptOutput output) {}

  private final Context context;
  private final CandorClient client;
  private final RunLog runLog;
  private final boolean oneTask;
  private final Map<String, Open> open = new LinkedHashMap<>();
  private long size;

  Relay(Context context, CandorClient client, RunLog runLog, boolean oneTask) {
    this.context = context;
    this.client = client;
    this.runLog = runLog;
    this.oneTask = oneTask;
  }

  /**
   * Fetches the first output of a new attempt, on any thread, and gives the step that passes it on.
   */
  Runnable prepare(JobView job, AttemptView attempt) {
    if (attempt.termination() == Termination.LAUNCH_FAILED) {
      return () -> {};
    }
    AttemptOutput output =
        new AttemptOutput(
            context,
            client,
            job.id(),
            Map.of(
                OutputStreamName.STDOUT,
                sink(context.out(), job, attempt),
                OutputStreamName.STDERR,
                sink(context.err(), job, attempt)));
    output.fetchAhead(attempt);
    return () -> {
      open.put(attempt.id(), new Open(attempt, output));
      copy(attempt.id());
    };
  }

  /** Copies the rest. What cannot be had just now is left to {@link #copyAll}. */
  void end(AttemptView attempt) {
    open.computeIfPresent(attempt.id(), (_, before) -> new Open(attempt, before.output()));
    copy(attempt.id());
  }

  void copyAll() {
    List.copyOf(open.keySet()).forEach(this::copy);
  }

  boolean isDone() {
    return open.isEmpty();
  }

  /** How many bytes have been passed on. */
  long size() {
    return size;
  }

  private void copy(String id) {
    Open one = open.get(id);
    if (one != null) {
      long before = one.output().size();
      if (one.output().copy(one.attempt())) {
        open.remove(id);
      }
      size += one.output().size() - before;
    }
  }

  /** A lone task's bytes go through untouched, so that they may be a tar file. */
  private Sink sink(Output output, JobView job, AttemptView attempt) {
    return oneTask
        ? output::write
        : new WholeLines(output, runLog.prefix(output, job, attempt.task()));
  }
}
