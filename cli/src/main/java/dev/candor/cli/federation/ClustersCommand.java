package dev.candor.cli.federation;

import dev.candor.cli.cluster.NodesCommand;
import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.client.Federation;
import dev.candor.client.Reply;
import dev.candor.model.api.ClusterState;
import dev.candor.model.api.ClusterView;
import dev.candor.model.api.LoadView;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "clusters",
    header = {"candor clusters", "candor clusters drain east"},
    description = {
      "List a federation's clusters, or drain, resume or remove one.",
      "",
      "Amounts read as used/offered, as of each cluster's last heartbeat."
    },
    subcommands = {
      ClustersCommand.Drain.class,
      ClustersCommand.Resume.class,
      ClustersCommand.Leave.class
    })
public final class ClustersCommand extends FederationCommand {
  @Override
  int run(Federation federation) {
    print(federation.clusters().all(), page -> show(page.items()));
    return ExitCode.OK;
  }

  private void show(List<ClusterView> clusters) {
    if (clusters.isEmpty()) {
      context.remark("No cluster has joined; start a server with --federation URL --cluster NAME.");
      return;
    }
    Table table =
        new Table(
            "NAME", "STATE", "NODES", "RUNNING", "WAITING", "CPU", "MEMORY", "GPU", "HEARD",
            "ADDRESS");
    for (ClusterView cluster : clusters) {
      LoadView load = cluster.load();
      table.row(
          cluster.name(),
          style(cluster.state()).of(cluster.state().code()),
          load.nodes(),
          load.runningJobs(),
          load.waitingJobs(),
          NodesCommand.use(load.used(), load.capacity(), Resources.CPU),
          NodesCommand.use(load.used(), load.capacity(), Resources.MEMORY),
          NodesCommand.use(load.used(), load.capacity(), Resources.GPU),
          Times.relative(context, cluster.heardAt()),
          cluster.address());
    }
    table.print(context.out());
  }

  private static Style style(ClusterState state) {
    return switch (state) {
      case ACTIVE -> Style.GREEN;
      case DRAINING -> Style.YELLOW;
      case LOST -> Style.RED;
      case LEFT -> Style.DIM;
    };
  }

  abstract static class Change extends FederationCommand {
    @Parameters(
        paramLabel = "CLUSTER",
        converter = Converters.Name.class,
        description = "The cluster's name.")
    private String name = "";

    abstract Reply<ClusterView> change(Federation federation, String cluster);

    @Override
    final int run(Federation federation) {
      print(
          change(federation, name),
          cluster ->
              context
                  .out()
                  .line(
                      "cluster %s %s %s, with %s running and %s waiting"
                          .formatted(
                              cluster.name(),
                              cluster.state() == ClusterState.LEFT ? "has" : "is",
                              context.out().paint(style(cluster.state()), cluster.state().code()),
                              Words.count(cluster.load().runningJobs(), "job"),
                              cluster.load().waitingJobs())));
      return ExitCode.OK;
    }
  }

  @Command(
      name = "drain",
      header = "candor clusters drain east",
      description = {"Send a cluster no new jobs.", "", "Those that it has go on."})
  static final class Drain extends Change {
    @Override
    Reply<ClusterView> change(Federation federation, String cluster) {
      return federation.drain(cluster);
    }
  }

  @Command(
      name = "resume",
      header = "candor clusters resume east",
      description = "Make a cluster active again, after a drain or a leave.")
  static final class Resume extends Change {
    @Override
    Reply<ClusterView> change(Federation federation, String cluster) {
      return federation.resume(cluster);
    }
  }

  @Command(
      name = "leave",
      header = "candor clusters leave east",
      description = {
        "Take a cluster out of the federation.",
        "",
        "Its jobs go on, and can be reached only at its own server. Its name stays taken."
      })
  static final class Leave extends Change {
    @Override
    Reply<ClusterView> change(Federation federation, String cluster) {
      return federation.leave(cluster);
    }
  }
}
