package dev.candor.cli.jobs;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.TaskName;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.client.CandorClient;
import dev.candor.client.Listing;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.attempt.Blame;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobState;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.text.Words;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    header = {
      "candor status 41",
      "candor status 41 --task 3",
      "candor status 41 --attempts --json"
    },
    description =
        "Show a job: its state, what it waited for, what it uses, and how its attempts ended.")
public final class StatusCommand extends ClientCommand {
  private static final int ATTEMPTS_SEARCHED = 10_000;

  @Parameters(
      paramLabel = "JOB",
      converter = Converters.Name.class,
      description = "The job's id. 41_7 is one task.")
  private String id = "";

  @Option(names = "--attempts", description = "List every attempt, in place of the job.")
  private boolean attemptsOnly;

  @Option(
      names = "--steps",
      description = "List who ran or forwarded what in its tasks, in place of the job.")
  private boolean stepsOnly;

  @Option(
      names = "--task",
      paramLabel = "N",
      converter = Converters.FromZero.class,
      description = "List this task's attempts, in place of the job.")
  private @Nullable Integer task;

  @Override
  public Integer call() {
    TaskName named = TaskName.parse(id);
    if (task == null && named.task() != null) {
      id = named.job();
      task = named.task();
    }
    CandorClient client = client();
    Listing<AttemptView> attempts = client.attempts(id, task, null);
    if (stepsOnly) {
      if (attemptsOnly || task != null) {
        throw usage("--steps lists all of the job's, so it takes no --attempts or --task");
      }
      print(client.steps(id).all(), page -> new StepTable(context).print(page.items()));
    } else if (attemptsOnly || task != null) {
      print(attempts.all(), page -> new AttemptTable(context).printAll(page.items()));
    } else {
      print(
          client.job(id),
          job -> {
            if (job.startedAt() == null) {
              show(job, List.of());
            } else {
              Page<AttemptView> known = attempts.first(ATTEMPTS_SEARCHED).value();
              show(job, known.items());
              new AttemptTable(context).printRecent(job, known);
            }
          });
    }
    return ExitCode.OK;
  }

  private void show(JobView job, List<AttemptView> attempts) {
    Table table =
        new Table()
            .field("job", Style.BOLD.of(job.id() + " (" + job.name() + ")"))
            .field("moved from", JobId.parse(id).isPresent() && !id.equals(job.id()) ? id : null)
            .field("state", JobWords.style(job.state()).of(job.state().code()))
            .field("cause", job.message());
    if (job.state() == JobState.FAILED
        && attempts.stream()
            .flatMap(attempt -> Stream.ofNullable(attempt.verdict()))
            .anyMatch(verdict -> verdict.blame() == Blame.NODE && !verdict.excused())) {
      table.field("advice", JobWords.retryAfterSickNode(job.id()));
    }
    job.warnings().forEach(warning -> table.field("warning", Style.YELLOW.of(warning)));
    JobView.Waiting waiting = job.waiting();
    if (waiting != null) {
      table.field(
          "waiting",
          "%s, for %s: %s"
              .formatted(
                  waiting.reason().code(),
                  Times.span(context, waiting.since(), null),
                  waiting.message()));
    }
    table
        .field("waited", JobWords.waited(job.waitedSeconds()))
        .field(
            job.gang() ? "gang" : "tasks",
            JobWords.tasks(job.tasks()) + (job.service() ? " (a service)" : ""))
        .field(
            "attempts", job.terminations().isEmpty() ? null : JobWords.counts(job.terminations()))
        .field("user", job.user())
        .field("queue", job.queue())
        .field("priority", job.priority() == 0 ? null : job.priority());
    Dependency.byKey(job.dependencies(), Dependency::words)
        .forEach((key, ids) -> table.field(key.replace('_', ' '), Words.list(ids)));
    job.terms()
        .forEach((key, value) -> table.field(key.replace('_', ' '), Words.clip(value, 200, "...")));
    table.field("labels", pairs(job.labels()));
    job.groups().forEach(group -> show(group, table));
    table.field(
        "if cut off", job.onDisconnect() == OnDisconnect.PAUSE ? null : job.onDisconnect().code());
    if (!attempts.isEmpty()) {
      table
          .field("cpu", new UseWords(context).cpu(attempts))
          .field("memory", UseWords.memory(attempts))
          .field("gpu", new UseWords(context).gpu(attempts))
          .field("paused", UseWords.paused(attempts));
    }
    table
        .field("submitted", time(job.submittedAt()))
        .field("started", time(job.startedAt()))
        .field("ended", time(job.endedAt()))
        .print(context.out());
  }

  private static void show(JobView.Group group, Table table) {
    StringJoiner asks = new StringJoiner("; ").add(group.resources().toString());
    if (group.timeLimitSeconds() != null) {
      asks.add("time limit " + Times.seconds(group.timeLimitSeconds()));
    }
    if (group.retries() > 0) {
      asks.add("retries " + group.retries());
    }
    if (!group.nodeSelector().isEmpty()) {
      asks.add("on nodes with " + pairs(group.nodeSelector()));
    }
    List<String> command = group.command();
    table
        .field(
            "group",
            group.name().isEmpty()
                ? null
                : group.name() + ", " + Words.count(group.count(), "task"))
        .field(
            "command",
            command == null || command.isEmpty()
                ? null
                : command.stream().map(Words::shellWord).collect(Collectors.joining(" ")))
        .field("image", group.image())
        .field("asks", asks);
  }

  private static @Nullable String pairs(Map<String, String> labels) {
    return labels.isEmpty()
        ? null
        : labels.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
  }

  private @Nullable String time(@Nullable Instant moment) {
    return moment == null ? null : Times.full(context, moment);
  }
}
