package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.Retries;
import dev.candor.cli.output.AttemptOutput;
import dev.candor.cli.output.PollInterval;
import dev.candor.cli.output.WholeLines;
import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.WaitReason;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints one task's output as it is written, from one attempt to the next. */
final class TaskFollower {
  private final Context context;
  private final CandorClient client;
  private final String id;
  private final int task;
  private final @Nullable OutputStreamName stream;
  private final Retries patience;
  private final PollInterval pace = new PollInterval();

  TaskFollower(
      Context context,
      CandorClient client,
      String id,
      int task,
      @Nullable OutputStreamName stream) {
    this.context = context;
    this.client = client;
    this.id = id;
    this.task = task;
    this.stream = stream;
    this.patience = new Retries(context);
  }

  /** Follows only the given attempt, or else the latest and all after it. */
  void follow(@Nullable Integer only) throws InterruptedException {
    JobView job = client.job(id).value();
    TaskList numbers = job.taskNumbers();
    if (!numbers.contains(task)) {
      throw new Failure(
          "%s has %s"
              .formatted(
                  JobWords.title(job),
                  numbers.equals(TaskList.ofCount(numbers.size()))
                      ? Words.count(numbers.size(), "task") + ", numbered from 0"
                      : "only " + numbers.words()));
    }
    int first = only == null ? Math.max(1, attempts().size()) : only;
    if (!awaitStart(first)) {
      throw new Failure(
          "task %s of %s ended without attempt %s".formatted(task, JobWords.title(job), first));
    }
    copy(first);
    for (int number = first + 1; only == null && awaitStart(number); number++) {
      context.remark("attempt " + number + " has started");
      copy(number);
    }
  }

  /** Whether the attempt came to be. */
  private boolean awaitStart(int number) throws InterruptedException {
    WaitReason said = null;
    while (true) {
      JobView job = patience.ask(() -> client.job(id)).value();
      List<AttemptView> attempts = attempts();
      if (attempts.size() >= number) {
        return true;
      }
      if (job.state().hasEnded() || isOver(job, attempts)) {
        return false;
      }
      if (job.waiting() != null && job.waiting().reason() != said) {
        said = job.waiting().reason();
        context.err().line(JobWords.standing(job, context.err()));
      }
      Thread.sleep(pace.next(false));
    }
  }

  /** Whether the task will not run again, though others of its job still do. */
  private boolean isOver(JobView job, List<AttemptView> attempts) {
    if (attempts.stream().anyMatch(attempt -> attempt.termination() == Termination.CANCELLED)) {
      return true;
    }
    if (job.gang() || job.service()) {
      return false;
    }
    int retries = job.groupOf(task).retries();
    return attempts.stream().anyMatch(attempt -> attempt.termination() == Termination.SUCCEEDED)
        || attempts.stream().filter(AttemptView::spentRetry).count() > retries;
  }

  private void copy(int number) throws InterruptedException {
    AttemptOutput output =
        new AttemptOutput(
            context,
            client,
            id,
            stream != null
                ? Map.of(stream, context.out()::write)
                : Map.of(
                    OutputStreamName.STDOUT,
                    new WholeLines(context.out(), ""),
                    OutputStreamName.STDERR,
                    new WholeLines(context.out(), "")));
    Instant started = attempts().get(number - 1).startedAt();
    for (long before = 0; !output.copy(attempt(number, started)); before = output.size()) {
      Thread.sleep(pace.next(output.size() > before));
    }
  }

  /** A job that a federation has moved numbers its attempts anew. */
  private AttemptView attempt(int number, Instant started) throws InterruptedException {
    return attempts().stream()
        .filter(attempt -> attempt.attempt() == number && attempt.startedAt().equals(started))
        .findFirst()
        .orElseThrow(
            () ->
                new Failure(
                    "job "
                        + id
                        + " was moved to another cluster, where it starts anew; ask for its output again"));
  }

  private List<AttemptView> attempts() throws InterruptedException {
    return patience.ask(() -> client.attempts(id, task, null).all()).value().items();
  }
}
