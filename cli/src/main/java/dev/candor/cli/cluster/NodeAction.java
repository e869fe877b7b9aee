package dev.candor.cli.cluster;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.client.CandorClient;
import dev.candor.client.Reply;
import dev.candor.model.api.NodeView;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that change nodes, and say how each stands afterwards. */
public abstract sealed class NodeAction extends ClientCommand {
  @Parameters(
      paramLabel = "NODE",
      arity = "1..*",
      converter = Converters.Name.class,
      description = "The nodes' names.")
  private List<String> names = new ArrayList<>();

  private NodeAction(Context context) {
    super(context);
  }

  abstract Reply<NodeView> act(CandorClient client, String name);

  @Override
  public final Integer call() {
    CandorClient client = client();
    return forEach(names, name -> print(act(client, name), this::show));
  }

  private void show(NodeView node) {
    context
        .out()
        .line(
            "node %s is %s, with %s running"
                .formatted(
                    node.name(),
                    context.out().paint(NodesCommand.style(node.state()), node.state().code()),
                    Words.count(node.running(), "task")));
  }

  @Command(
      name = "drain",
      header = "candor drain n1 n2",
      description = {"Start no more tasks on nodes.", "", "Tasks that are running may finish."})
  public static final class Drain extends NodeAction {
    Drain(Context context) {
      super(context);
    }

    @Override
    Reply<NodeView> act(CandorClient client, String name) {
      return client.drain(name, null);
    }
  }

  @Command(
      name = "resume",
      header = "candor resume n1",
      description = "Let drained nodes take tasks again.")
  public static final class Resume extends NodeAction {
    Resume(Context context) {
      super(context);
    }

    @Override
    Reply<NodeView> act(CandorClient client, String name) {
      return client.resume(name);
    }
  }
}
