package dev.candor.cli.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.command.InputFile;
import dev.candor.importers.draft.Translation;
import dev.candor.importers.ducc.DuccImport;
import dev.candor.importers.nomad.NomadImport;
import dev.candor.importers.slurm.SlurmConfImport;
import dev.candor.importers.yarn.YarnImport;
import dev.candor.importers.yunikorn.YuniKornImport;
import dev.candor.model.text.Coded;
import dev.candor.slurm.request.BatchScript;
import dev.candor.slurm.request.Invocation;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    header = {
      "candor import yarn capacity-scheduler.xml > cluster.yaml",
      "candor import yunikorn queues.yaml > cluster.yaml",
      "candor import ducc resources/ducc.classes > cluster.yaml",
      "nomad job run -output report.nomad | candor import nomad - > report.yaml",
      "candor import slurm slurm.conf > cluster.yaml",
      "candor import slurm train.sh"
    },
    description = {
      "Translate another scheduler's configuration or job, and print it.",
      "",
      "It needs no server. Each setting that is approximated or not carried over is listed on stderr. A Slurm script needs no import: 'candor submit' takes it as it is."
    })
public final class ImportCommand implements Callable<Integer> {
  /** Whose file it is. */
  enum Source implements Coded {
    YARN,
    YUNIKORN,
    DUCC,
    NOMAD,
    SLURM
  }

  /** Reads the first argument. */
  static final class SourceConverter implements ITypeConverter<Source> {
    @Override
    public Source convert(String text) throws Exception {
      return Converters.choice(Source.class).convert(text);
    }
  }

  private final Context context = Context.ofCommand();

  @Parameters(
      index = "0",
      paramLabel = "SCHEDULER",
      converter = SourceConverter.class,
      description = "yarn, yunikorn, ducc, nomad or slurm.")
  private Source source = Source.YARN;

  @Parameters(index = "1", paramLabel = "FILE", description = "Its file; - is stdin.")
  private String name = "";

  @Override
  public Integer call() {
    InputFile file = InputFile.read(context, name);
    Translation translation = file.as(this::translate);
    context.out().write(translation.yaml().getBytes(UTF_8));
    translation.notes().forEach(note -> context.err().line(note.in(file.name())));
    return ExitCode.OK;
  }

  private Translation translate(String text) {
    return switch (source) {
      case YARN -> YarnImport.translate(text);
      case YUNIKORN -> YuniKornImport.translate(text);
      case DUCC -> DuccImport.translate(text, this::beside);
      case NOMAD -> NomadImport.translate(text);
      case SLURM ->
          SlurmConfImport.isOne(text)
              ? SlurmConfImport.translate(text, this::beside)
              : BatchScript.translate(
                  text, List.of(name), List.of(), Invocation.detached(context.clock()), false);
    };
  }

  private Optional<String> beside(String other) {
    try {
      Path path = Path.of(name).resolveSibling(other);
      return Files.isRegularFile(context.folder().resolve(path))
          ? Optional.of(InputFile.read(context, path.toString()).text())
          : Optional.empty();
    } catch (InvalidPathException _) {
      return Optional.empty();
    }
  }
}
