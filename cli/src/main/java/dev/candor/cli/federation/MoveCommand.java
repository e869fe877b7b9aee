package dev.candor.cli.federation;

import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.Each;
import dev.candor.client.Federation;
import dev.candor.client.Reply;
import dev.candor.model.api.MoveView;
import dev.candor.model.api.Page;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "move",
    header = {"candor move east-41 --to west", "candor move --from east --to west"},
    description = {
      "Move jobs off a lost cluster of a federation.",
      "",
      "Each starts again from its beginning, and its old id leads to the new one. The unfinished jobs of its file, and those tied to it by dependencies, go with it. The lost cluster may still be running them; it cancels its copies when it returns."
    })
public final class MoveCommand extends FederationCommand {
  @Parameters(
      paramLabel = "JOB",
      arity = "0..*",
      converter = Converters.Name.class,
      description = "The jobs' ids.")
  private List<String> ids = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "CLUSTER",
      converter = Converters.Name.class,
      description = "Move all of this cluster's unfinished jobs.")
  private @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "CLUSTER",
      required = true,
      converter = Converters.Name.class,
      description = "The cluster that is to take them.")
  private String to = "";

  private final List<MoveView> results = new ArrayList<>();

  @Override
  int run(Federation federation) {
    if (ids.isEmpty() == (from == null)) {
      throw usage("give either jobs or --from");
    }
    if (from != null) {
      show(federation.moveAll(from, to));
    }
    int code =
        Each.of(
            context,
            ids,
            id -> {
              if (results.stream().noneMatch(result -> result.job().equals(id))) {
                show(federation.move(id, to));
              }
            });
    if (results.isEmpty() && code == ExitCode.OK) {
      context.remark("There is no unfinished job to move.");
    }
    return results.stream().allMatch(result -> result.movedTo() != null) ? code : ExitCode.SOFTWARE;
  }

  private void show(Reply<Page<MoveView>> reply) {
    results.addAll(reply.value().items());
    print(reply, page -> page.items().forEach(this::show));
  }

  private void show(MoveView result) {
    if (result.movedTo() == null) {
      context.complain("job " + result.job() + " stays: " + result.message());
    } else {
      context.out().line("job " + result.job() + " is now " + result.movedTo());
    }
  }
}
