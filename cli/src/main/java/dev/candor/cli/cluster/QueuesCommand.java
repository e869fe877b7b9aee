package dev.candor.cli.cluster;

import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.cli.usage.BudgetTable;
import dev.candor.model.api.QueueView;
import dev.candor.model.config.QueueOrder;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "queues",
    header = "candor queues",
    description = {
      "List queues, with their use, guarantees and limits.",
      "",
      "A queue's jobs and use include those of the queues beneath it. SHARE is its largest part of any one resource of the cluster. STANDING is that plus its average past share. The queue with the lowest standing for its weight goes first."
    })
public final class QueuesCommand extends ClientCommand {
  private static final int MOST_USERS = 5;

  @Override
  public Integer call() {
    print(client().queues().all(), page -> show(page.items()));
    return ExitCode.OK;
  }

  private void show(List<QueueView> queues) {
    Table table =
        new Table(
            "QUEUE",
            "WEIGHT",
            "RUNNING",
            "WAITING",
            "SHARE",
            "STANDING",
            "USED",
            "GUARANTEE",
            "MAX",
            "USER_MAX",
            "NOTE");
    for (QueueView queue : queues) {
      table.row(
          (queue.leaf() ? Style.PLAIN : Style.BOLD).of(queue.name()),
          BigDecimal.valueOf(queue.weight()).stripTrailingZeros().toPlainString(),
          queue.runningJobs(),
          queue.waitingJobs(),
          Math.round(queue.share() * 100) + "%",
          String.format(Locale.ROOT, "%.2f", queue.standing()),
          amounts(queue.used().withoutZeros()),
          amounts(queue.guarantee()),
          limit(queue.max(), queue.maxRunningJobs()),
          limit(queue.userMax(), queue.userMaxRunningJobs()),
          note(queue));
    }
    table.withColumn(context.out(), "CLUSTER", queues, QueueView::cluster).print(context.out());
    if (context.out().isTerminal()) {
      BudgetTable.print(
          context,
          queues.stream()
              .flatMap(queue -> queue.budgets().stream().map(budget -> budget.on(queue.cluster())))
              .toList());
    }
  }

  private static @Nullable Resources amounts(Resources resources) {
    return resources.isEmpty() ? null : resources;
  }

  private static @Nullable String limit(Resources max, @Nullable Integer runningJobs) {
    return Table.joined(
        ", ",
        Stream.concat(
                Stream.ofNullable(amounts(max)).map(Object::toString),
                Stream.ofNullable(runningJobs).map(jobs -> Words.count(jobs, "job")))
            .toList());
  }

  private @Nullable String note(QueueView queue) {
    List<String> notes = new ArrayList<>();
    if (queue.overLimit()) {
      notes.add("over its limit");
    }
    if (queue.pool() != null) {
      notes.add("pool " + queue.pool());
    }
    if (queue.order() != QueueOrder.FAIR) {
      notes.add(queue.order().code());
    }
    if (queue.scavenger()) {
      notes.add("scavenger");
    }
    if (!queue.preemptible()) {
      notes.add("not preemptible");
    }
    if (!queue.defaultResources().isEmpty()) {
      notes.add("by default " + queue.defaultResources());
    }
    if (!queue.users().isEmpty()) {
      List<String> users =
          queue.users().entrySet().stream()
              .map(
                  user ->
                      "%s (%s)"
                          .formatted(
                              user.getKey(),
                              Objects.requireNonNullElse(
                                  limit(user.getValue().max(), user.getValue().maxRunningJobs()),
                                  "none")))
              .toList();
      notes.add("own limits for " + Words.list(users, MOST_USERS));
    }
    if (!context.out().isTerminal()) {
      // A pipe gets one table, and no rows of another kind.
      queue.budgets().forEach(budget -> notes.add(BudgetTable.inWords(context, budget)));
    }
    return Table.joined(", ", notes);
  }
}
