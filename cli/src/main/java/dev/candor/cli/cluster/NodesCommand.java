package dev.candor.cli.cluster;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.NodeView;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.window.WindowView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "nodes",
    header = {"candor nodes", "candor nodes n1"},
    description = {
      "List nodes, with what is in use and reserved on each, or show the history of one.",
      "",
      "Amounts read as used/offered. RUNTIME is the node's container runtime, and NOT_ENFORCED lists the limits that it cannot enforce on tasks."
    })
public final class NodesCommand extends ClientCommand {
  @Parameters(
      paramLabel = "NODE",
      arity = "0..1",
      converter = Converters.Name.class,
      description = "Show what happened to this node, and what ran and failed there.")
  private @Nullable String name;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most rows in each part of a node's history. Default: 10.")
  private @Nullable Integer limit;

  @Spec private @Nullable CommandSpec spec;

  @Override
  public Integer call() {
    if (name == null && limit != null) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          "--limit is for one node's history, so name the node");
    }
    if (name == null) {
      print(client().nodes().all(), page -> show(page.items()));
    } else {
      print(
          client().nodeHistory(name, limit == null ? 10 : limit),
          new NodeHistoryText(context)::print);
    }
    return ExitCode.OK;
  }

  private void show(List<NodeView> nodes) {
    if (nodes.isEmpty()) {
      context.remark("There are no nodes; start one with 'candor agent'.");
      return;
    }
    List<WindowView> windows = client().windows().list().all().value().items();
    Table table =
        new Table(
            "NAME",
            "STATE",
            "POOL",
            "TASKS",
            "CPU",
            "MEMORY",
            "GPU",
            "OTHER",
            "RUNTIME",
            "NOT_ENFORCED",
            "LABELS",
            "NOTE");
    for (NodeView node : nodes) {
      table.row(
          node.name(),
          style(node.state()).of(node.state().code()),
          node.pool(),
          node.running(),
          use(node, Resources.CPU),
          use(node, Resources.MEMORY),
          use(node, Resources.GPU),
          Table.joined(
              ", ",
              node.resources().names().stream()
                  .filter(
                      name ->
                          !List.of(Resources.CPU, Resources.MEMORY, Resources.GPU).contains(name))
                  .map(name -> name + " " + use(node, name))
                  .toList()),
          node.containerRuntime(),
          Table.joined(",", node.notEnforced()),
          Table.joined(",", node.labels().entrySet().stream().map(Object::toString).toList()),
          note(node, windows));
    }
    table.withColumn(context.out(), "CLUSTER", nodes, NodeView::cluster).print(context.out());
  }

  private static @Nullable String use(NodeView node, String resource) {
    return use(node.used(), node.resources(), resource);
  }

  /** "2/8", or null if the resource is not offered. */
  public static @Nullable String use(Resources used, Resources offered, String resource) {
    return offered.has(resource)
        ? Quantities.format(resource, used.get(resource))
            + "/"
            + Quantities.format(resource, offered.get(resource))
        : null;
  }

  private @Nullable String note(NodeView node, List<WindowView> windows) {
    List<String> notes = new ArrayList<>();
    if (node.state() != NodeState.UP) {
      notes.add(node.message() + " (" + Times.relative(context, node.since()) + ")");
    }
    String fault = node.fault();
    if (fault != null && !node.message().contains(fault)) {
      notes.add("fault: " + fault);
    }
    String reason = node.drainReason();
    if (reason != null && !node.message().contains(reason)) {
      notes.add("drained: " + reason);
    }
    Instant deadline = node.drainDeadline();
    if (deadline != null) {
      notes.add("its deadline is " + Times.full(context, deadline));
    }
    for (WindowView window : windows) {
      if (Objects.equals(window.cluster(), node.cluster())
          && window.nodes().contains(node.name())) {
        notes.add(
            window.state() == WindowView.State.OPEN
                ? "in window %s until %s"
                    .formatted(window.id(), Times.full(context, window.until()))
                : "window %s opens %s".formatted(window.id(), Times.full(context, window.from())));
      }
    }
    NodeView.Reserved reserved = node.reserved();
    if (reserved != null) {
      notes.add(
          "reserved for job %s, to start by %s"
              .formatted(reserved.forJob(), Times.full(context, reserved.at())));
    }
    return Table.joined("; ", notes);
  }

  static Style style(NodeState state) {
    return switch (state) {
      case UP -> Style.GREEN;
      case DRAINING -> Style.YELLOW;
      case DOWN -> Style.RED;
    };
  }
}
