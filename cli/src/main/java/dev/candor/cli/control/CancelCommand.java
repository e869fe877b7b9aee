package dev.candor.cli.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.TaskName;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.connect.Each;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Table;
import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.client.Reply;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.job.JobState;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "cancel",
    header = {
      "candor cancel 41 42",
      "candor cancel 41 --task 3,5-7",
      "candor cancel --user ann --queue scratch"
    },
    description = {
      "Cancel jobs, or some tasks of one.",
      "",
      "Running tasks get SIGTERM, and SIGKILL after their grace period. What has ended stays as it is. With --user, --queue or --name it cancels the live jobs that match all of those, and that you may cancel; on a terminal it asks first."
    })
public final class CancelCommand extends ClientCommand {
  private static final int MOST_SHOWN = 10;

  @Parameters(
      paramLabel = "JOB",
      converter = Converters.Name.class,
      description = "The jobs' ids. 41_7 is one task.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--task", paramLabel = "LIST", description = "Only these tasks, such as 3,5-7.")
  private @Nullable TaskList tasks;

  @Option(
      names = "--user",
      paramLabel = "USER",
      converter = Converters.Name.class,
      description = "This user's jobs.")
  private @Nullable String user;

  @Option(
      names = {"-q", "--queue"},
      paramLabel = "QUEUE",
      converter = Converters.QueuePath.class,
      description = "Those in this queue, or beneath it.")
  private @Nullable String queue;

  @Option(names = "--name", paramLabel = "NAME", description = "Those with exactly this name.")
  private @Nullable String name;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean yes;

  @Override
  public Integer call() throws IOException {
    boolean filtered = user != null || queue != null || name != null;
    if (filtered != ids.isEmpty()) {
      throw usage(
          filtered
              ? "give jobs' ids or a filter, and not both"
              : "give a job's id, or any of --user, --queue and --name");
    }
    if (tasks != null && (ids.size() != 1 || TaskName.parse(ids.getFirst()).task() != null)) {
      throw usage("--task takes one job");
    }
    CandorClient client = client();
    if (!filtered) {
      return cancel(client, ids);
    }
    List<JobView> jobs = matching(client);
    if (jobs.isEmpty()) {
      context.remark("No live job that you may cancel matches.");
      return ExitCode.OK;
    }
    if (!yes && context.readsTerminal() && !isConfirmed(jobs)) {
      throw new Failure("nothing was cancelled");
    }
    return cancel(client, jobs.stream().map(JobView::id).toList());
  }

  /** The waiting ones first, or cancelling one job would make room for the next to start. */
  private List<JobView> matching(CandorClient client) {
    Reply<Page<JobView>> all =
        client
            .jobs(
                JobFilter.ALL
                    .states(List.of(JobState.WAITING, JobState.RUNNING))
                    .user(user)
                    .queue(queue)
                    .name(name))
            .all();
    if (!all.missing().isEmpty()) {
      throw new Failure(
          "nothing was cancelled, since "
              + all.missing().getFirst().message()
              + "; name a cluster with --cluster");
    }
    List<String> administered = user == null ? client.whoami().value().administers() : List.of();
    return all.value().items().stream()
        .filter(job -> name == null || job.name().equals(name))
        // Its owner and admins are shown its command. One who names its user is told of a refusal.
        .filter(
            job ->
                user != null
                    || administered.contains(job.queue())
                    || job.groups().getFirst().command() != null)
        .sorted(Comparator.comparing(job -> job.state() == JobState.RUNNING))
        .toList();
  }

  private boolean isConfirmed(List<JobView> jobs) throws IOException {
    Table table = Table.aligned("ID", "NAME", "USER", "QUEUE", "TASKS");
    jobs.reversed().stream()
        .limit(MOST_SHOWN)
        .forEach(
            job ->
                table.row(
                    job.id(), job.name(), job.user(), job.queue(), JobWords.tasks(job.tasks())));
    table.print(context.err());
    if (jobs.size() > MOST_SHOWN) {
      context.remark("and " + (jobs.size() - MOST_SHOWN) + " more");
    }
    context.err().write(("Cancel " + Words.count(jobs.size(), "job") + "? [y/N] ").getBytes(UTF_8));
    String answer = new BufferedReader(new InputStreamReader(context.in(), UTF_8)).readLine();
    return answer != null && answer.strip().matches("(?i)y(es)?");
  }

  private int cancel(CandorClient client, List<String> jobs) {
    return Each.of(
        context,
        jobs,
        id -> {
          TaskName named = TaskName.parse(id);
          TaskList some = named.task() == null ? tasks : TaskList.of(IntStream.of(named.task()));
          print(
              some == null ? client.cancel(id) : client.cancel(named.job(), some),
              job -> context.out().line(describe(job, some)));
        });
  }

  private String describe(JobView job, @Nullable TaskList some) {
    if (job.state().hasEnded()) {
      return JobWords.standing(job, context.out());
    }
    return JobWords.title(job)
        + (some == null
            ? " is being cancelled: "
                + Words.count(job.tasks().running(), "task")
                + " still to stop"
            : " goes on without " + some.words() + "; now " + JobWords.tasks(job.tasks()));
  }
}
