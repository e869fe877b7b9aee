package dev.candor.cli.connect;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.client.CandorClient;
import dev.candor.client.Reply;
import dev.candor.model.api.MissingCluster;
import dev.candor.model.api.Page;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that asks a server and prints the answer, in words or as JSON. */
public abstract class ClientCommand implements Callable<Integer> {
  protected final Context context = Context.ofCommand();

  @Option(names = "--json", order = 800, description = "Print the API's own JSON.")
  protected boolean json;

  @Spec private @Nullable CommandSpec spec;
  @Mixin private @Nullable ConnectionFlags connection;

  @Mixin private @Nullable ClusterFlag cluster;

  private final Set<MissingCluster> told = new HashSet<>();

  protected final ConnectionFlags connection() {
    return requireNonNull(connection);
  }

  protected final CandorClient client() {
    refuseFlagsOfParent();
    return requireNonNull(cluster).confine(requireNonNull(connection).client());
  }

  /**
   * The parser gives those to the parent, so this command would go to another server than meant.
   */
  private void refuseFlagsOfParent() {
    CommandSpec own = requireNonNull(spec);
    List<OptionSpec> early = own.parent().commandLine().getParseResult().matchedOptions();
    if (!early.isEmpty()) {
      throw usage(early.getFirst().longestName() + " goes after " + own.name());
    }
  }

  /** Prints the reply's JSON under {@code --json}, and else lets the command put it in words. */
  protected final <T> void print(Reply<T> reply, Consumer<T> inWords) {
    if (json) {
      context.out().line(reply.json());
    } else if (!reply.missing().isEmpty()
        && reply.value() instanceof Page<?> page
        && page.items().isEmpty()) {
      context.remark("The clusters that answered have nothing to list.");
    } else {
      inWords.accept(reply.value());
    }
    for (MissingCluster missing : reply.missing()) {
      if (told.add(missing)) {
        context.warn("this answer is incomplete, since " + missing.message());
      }
    }
  }

  /** Wrong usage of this command. */
  protected final ParameterException usage(String sentence) {
    return new ParameterException(requireNonNull(spec).commandLine(), sentence);
  }
}
