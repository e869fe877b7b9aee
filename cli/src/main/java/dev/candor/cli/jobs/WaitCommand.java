package dev.candor.cli.jobs;

import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.connect.Retries;
import dev.candor.cli.terminal.ProgressBar;
import dev.candor.client.CandorClient;
import dev.candor.client.Reply;
import dev.candor.model.api.JobView;
import dev.candor.model.job.JobState;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "wait",
    header = {"candor wait 41", "candor wait --timeout 10m $(candor submit pipeline.yaml)"},
    description = {
      "Wait until jobs have ended.",
      "",
      "Exits with 0 if all of them succeeded, and else with 1. Ctrl-C leaves the jobs alone."
    })
public final class WaitCommand extends ClientCommand {
  private static final Duration REDRAW = Duration.ofMillis(500);
  private static final Duration LONG_POLL = Duration.ofSeconds(30);

  @Parameters(
      paramLabel = "JOB",
      arity = "1..*",
      converter = Converters.Name.class,
      description = "The jobs' ids.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Give up after this long, with exit code 1.")
  private @Nullable Duration timeout;

  @Override
  public Integer call() throws InterruptedException {
    CandorClient client = client();
    long began = System.nanoTime();
    // A wrong id or address is refused now, and not after the jobs before it have ended.
    List<Reply<JobView>> jobs = ids.stream().map(client::job).toList();
    int code = ExitCode.OK;
    for (Reply<JobView> job : jobs) {
      Reply<JobView> last = await(client, job, began);
      print(last, view -> context.out().line(JobWords.standing(view, context.out())));
      if (!last.value().state().hasEnded()) {
        context.complain(JobWords.title(last.value()) + " has not ended within --timeout");
      }
      code = last.value().state() == JobState.SUCCEEDED ? code : ExitCode.SOFTWARE;
    }
    return code;
  }

  private Reply<JobView> await(CandorClient client, Reply<JobView> first, long began)
      throws InterruptedException {
    Reply<JobView> job = first;
    try (Cleanup cleanup = new Cleanup(context)) {
      ProgressBar bar = cleanup.start(() -> new ProgressBar(context.err()), ProgressBar::close);
      while (!job.value().state().hasEnded()) {
        JobView view = job.value();
        bar.show(
            1 - (double) (view.tasks().waiting() + view.tasks().running()) / view.tasks().total(),
            JobWords.title(view)
                + ": "
                + JobWords.tasks(view.tasks())
                + (view.waiting() == null ? "" : " (" + view.waiting().reason().code() + ")"));
        Duration left =
            Objects.requireNonNullElse(timeout, ChronoUnit.FOREVER.getDuration())
                .minusNanos(System.nanoTime() - began);
        Duration poll =
            Collections.min(List.of(left, context.err().isTerminal() ? REDRAW : LONG_POLL));
        job = new Retries(context, left).ask(() -> client.awaitJob(view.id(), poll));
        if (poll.equals(left)) {
          break;
        }
      }
    }
    return job;
  }
}
