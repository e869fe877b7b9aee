package dev.candor.cli.jobs;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.terminal.Table;
import dev.candor.client.JobFilter;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Page;
import dev.candor.model.job.JobState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "jobs",
    header = {
      "candor jobs",
      "candor jobs --state waiting,running --queue lab",
      "candor jobs --node n3 --since 2h"
    },
    description = "List jobs, newest first, with the reason for each wait or failure.")
public final class JobsCommand extends ClientCommand {
  @Option(
      names = "--state",
      paramLabel = "STATE",
      split = ",",
      hideParamSyntax = true,
      description =
          "Any of waiting, running, succeeded, failed and cancelled, with commas between.")
  private List<JobState> states = new ArrayList<>();

  @Option(names = "--user", paramLabel = "USER", description = "Only this user's.")
  private @Nullable String user;

  @Option(
      names = {"-q", "--queue"},
      paramLabel = "QUEUE",
      description = "Only those in this queue, or beneath it.")
  private @Nullable String queue;

  @Option(
      names = "--name",
      paramLabel = "TEXT",
      description = "Only those with this in their name.")
  private @Nullable String name;

  @Option(
      names = "--node",
      paramLabel = "NODE",
      converter = Converters.Name.class,
      description = "Only those that have run on this node.")
  private @Nullable String node;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "Only those that had not ended by then: 2h (ago), 2026-03-01 or 2026-03-01T14:00:00Z.")
  private @Nullable Instant since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Only those that were submitted before then.")
  private @Nullable Instant until;

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Converters.FromOne.class,
      description = "The most to list. Default: 100.")
  private int limit = 100;

  @Override
  public Integer call() {
    if (since != null && until != null && !since.isBefore(until)) {
      throw usage("--since is not before --until, so the period is empty");
    }
    print(
        client()
            .jobs(
                JobFilter.ALL
                    .states(states)
                    .user(user)
                    .queue(queue)
                    .name(name)
                    .node(node)
                    .period(since, until))
            .first(limit),
        this::show);
    return ExitCode.OK;
  }

  private void show(Page<JobView> page) {
    if (page.items().isEmpty()) {
      context.remark(
          states.isEmpty()
                  && Stream.of(user, queue, name, node, since, until).allMatch(Objects::isNull)
              ? "There are no jobs; try 'candor submit -- echo hello'."
              : "No jobs match.");
      return;
    }
    Table table = new Table("ID", "NAME", "USER", "QUEUE", "STATE", "DONE", "SUBMITTED", "WHY");
    for (JobView job : page.items()) {
      JobView.Waiting waiting = job.waiting();
      table.row(
          job.id(),
          job.name(),
          job.user(),
          job.queue(),
          JobWords.style(job.state()).of(job.state().code()),
          job.tasks().succeeded() + "/" + job.tasks().total(),
          Times.relative(context, job.submittedAt()),
          waiting == null ? job.message() : waiting.reason().code() + ": " + waiting.message());
    }
    table.print(context.out());
    if (page.next() != null) {
      context.remark("These are the newest " + limit + "; raise --limit for more.");
    }
  }
}
