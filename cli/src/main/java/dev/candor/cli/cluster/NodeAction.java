package dev.candor.cli.cluster;

import dev.candor.cli.command.Converters;
import dev.candor.cli.command.Times;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.connect.Each;
import dev.candor.cli.jobs.JobWords;
import dev.candor.client.Reply;
import dev.candor.model.api.NodeView;
import dev.candor.model.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Parameters;

/** The commands that change nodes, and say how each stands afterwards. */
abstract class NodeAction extends ClientCommand {
  @Parameters(
      paramLabel = "NODE",
      arity = "1..*",
      converter = Converters.Name.class,
      description = "The nodes' names.")
  List<String> names = new ArrayList<>();

  final int changeEach(Function<String, Reply<NodeView>> change) {
    return Each.of(context, names, name -> print(change.apply(name), this::show));
  }

  private void show(NodeView node) {
    Instant deadline = node.drainDeadline();
    context
        .out()
        .line(
            "node %s is %s, with %s running%s%s"
                .formatted(
                    node.name(),
                    context.out().paint(NodesCommand.style(node.state()), node.state().code()),
                    Words.count(node.running(), "task"),
                    deadline == null ? "" : "; the deadline is " + Times.coming(context, deadline),
                    node.fault() == null ? "" : "; it has a fault" + JobWords.cause(node.fault())));
  }
}
