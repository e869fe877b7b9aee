package dev.candor.cli.slurm;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.model.text.Json;
import dev.candor.model.text.Words;
import dev.candor.slurm.SlurmCommands;
import dev.candor.slurm.process.Libexec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "slurm-commands",
    header = {"candor slurm-commands ~/.local/bin"},
    description = {
      "Put sbatch, srun, squeue and the rest of Slurm's commands in a folder.",
      "",
      "They are links to this installation. Put the folder on your PATH; a batch script finds them anyway. 'candor slurm COMMAND' runs one without that."
    })
public final class SlurmCommandsCommand implements Callable<Integer> {
  private final Context context = Context.ofCommand();

  @Parameters(
      paramLabel = "FOLDER",
      description = "The folder, which is made if it does not exist.")
  private Path folder = Path.of("");

  @Option(names = "--json", description = "Print the links as JSON.")
  private boolean json;

  @Override
  public Integer call() {
    Path target = Libexec.program("candor-slurm");
    List<Path> links =
        SlurmCommands.NAMES.stream()
            .map(context.folder().resolve(folder).normalize()::resolve)
            .toList();
    try {
      // All are looked at first, so that a real Slurm is not left half replaced.
      for (Path link : links) {
        if (Files.exists(link, LinkOption.NOFOLLOW_LINKS)
            && !(Files.isSymbolicLink(link)
                && Files.readSymbolicLink(link).endsWith(target.getFileName()))) {
          throw new Failure(
              link + " is there already, and is not Candor's; remove it, or choose another folder");
        }
      }
      Files.createDirectories(context.folder().resolve(folder));
      for (Path link : links) {
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, target);
      }
    } catch (IOException fault) {
      throw Failure.cannot("write to", folder, fault);
    }
    context
        .out()
        .line(
            json
                ? Json.MAPPER.writeValueAsString(links.stream().map(Path::toString).toList())
                : "%s are in %s"
                    .formatted(
                        Words.list(SlurmCommands.NAMES), Words.printable(folder.toString())));
    return ExitCode.OK;
  }
}
