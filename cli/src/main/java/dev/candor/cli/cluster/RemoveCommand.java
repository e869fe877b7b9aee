package dev.candor.cli.cluster;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClusterFlag;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.connect.Each;
import dev.candor.client.CandorClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "remove",
    header = "candor remove n1 n2",
    description = {
      "Forget nodes that are gone for good.",
      "",
      "A node must be down, or drained and empty. Its name is then free again, and its agent, if it still runs, is told to exit."
    })
public final class RemoveCommand implements Callable<Integer> {
  private final Context context = Context.ofCommand();

  @Parameters(
      paramLabel = "NODE",
      arity = "1..*",
      converter = Converters.Name.class,
      description = "The nodes' names.")
  private List<String> names = new ArrayList<>();

  @Mixin private @Nullable ConnectionFlags connection;
  @Mixin private @Nullable ClusterFlag cluster;

  @Override
  public Integer call() {
    CandorClient client = requireNonNull(cluster).confine(requireNonNull(connection).client());
    return Each.of(
        context,
        names,
        name -> {
          client.removeNode(name);
          context.out().line("node " + name + " is removed");
        });
  }
}
