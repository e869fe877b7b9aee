package dev.candor.slurm.request;

import dev.candor.client.ClientException;
import dev.candor.client.Step;
import dev.candor.importers.draft.Entries;
import dev.candor.model.api.JobView;
import dev.candor.model.step.StepMessage;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmError;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The job of an salloc, or of an srun outside any job. It lasts no longer than this process. */
public final class Interactive implements AutoCloseable {
  private final Session session;
  private final String command;
  private final Options options;
  private final JobView job;
  private final Thread onExit = new Thread(this::cancel);
  private volatile boolean started;

  /** The program gives its name to a job that has no other. */
  public Interactive(Session session, String command, Options options, String program) {
    this.session = session;
    this.command = command;
    this.options = options;
    job = new Submitter(session).submit(request(session, options, program), options);
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  public static Entries request(Session session, Options options, String program) {
    return new JobRequest(options, Invocation.of(session), program.replaceFirst(".*/", ""))
        .interactive();
  }

  public String id() {
    return job.id();
  }

  /** Waits for room, and runs the words on the first node, with the job's variables. */
  public Step enter(List<String> words, Map<String, String> env, boolean terminal)
      throws InterruptedException {
    JobView.Waiting waiting = job.waiting();
    if (waiting != null) {
      remark("job %s queued and waiting for resources: %s".formatted(job.id(), waiting.message()));
    }
    options.find("immediate").ifPresent(this::limitWait);
    Step step =
        session
            .awaitMain(
                job.id(),
                session
                    .opening(
                        StepMessage.Kind.MAIN,
                        Stream.concat(Stream.of(FoundJob.SUPERVISOR, "--run"), words.stream())
                            .toList(),
                        terminal)
                    .withEnv(env))
            .orElseThrow(
                () ->
                    options.has("immediate")
                        ? new Unavailable("Requested nodes are busy")
                        : new SlurmError(
                            "Job allocation %s has been revoked: %s"
                                .formatted(
                                    job.id(), session.client().job(job.id()).value().message())));
    started = true;
    if (waiting != null) {
      remark("job %s has been allocated resources".formatted(job.id()));
    }
    return step;
  }

  /** How long --immediate waits. */
  public static Duration patience(Options.Given immediate) {
    return Duration.ofSeconds(
        immediate.value().isEmpty()
            ? 1
            : new Options(List.of(immediate), List.of()).count("immediate").orElseThrow());
  }

  private void limitWait(Options.Given immediate) {
    CompletableFuture.delayedExecutor(patience(immediate).toMillis(), TimeUnit.MILLISECONDS)
        .execute(
            () -> {
              if (!started && session.client().job(job.id()).value().startedAt() == null) {
                cancel();
              }
            });
  }

  public void remark(String text) {
    if (!options.has("quiet")) {
      session.tell(command + ": " + text);
    }
  }

  private void cancel() {
    try {
      session.client().cancel(job.id());
    } catch (ClientException _) {
      // Its node and the server each end a job whose client has gone.
    }
  }

  /** A job that has started ends with its main step. */
  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(onExit);
    if (!started) {
      cancel();
    }
  }
}
