package dev.candor.cli.backup;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.daemon.LogFlag;
import dev.candor.cli.terminal.Table;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.Words;
import dev.candor.server.DataFolder;
import dev.candor.store.StoreFailure;
import dev.candor.store.database.Backups;
import dev.candor.store.database.PostgresAddress;
import dev.candor.store.database.Restoration;
import dev.candor.store.database.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "restore",
    header = {
      "candor restore monday.db --data /srv/candor",
      "candor restore last.db --latest --database postgresql://candor@db:5432/candor"
    },
    description = {
      "Make a store from a backup: in a data folder, or in PostgreSQL with all history.",
      "",
      "It refuses a folder or a database that already holds a store. Stop the old server first, since all that it does after the backup is forgotten."
    })
public final class RestoreCommand implements Callable<Integer> {
  private record Restored(String flag, Optional<Restoration> restoration) {}

  private final Context context = Context.ofCommand();

  @Spec private @Nullable CommandSpec command;

  @Parameters(paramLabel = "FILE", description = "What candor backup wrote.")
  private Path file = Path.of("");

  @Mixin private DataFlag data = new DataFlag();

  @Option(
      names = "--database",
      paramLabel = "URL",
      description = "Restore into this PostgreSQL database, given as to candor server.")
  private @Nullable String database;

  @Option(
      names = "--latest",
      description =
          "Declare that no server has run since this backup, as when moving a store. Job ids and tokens then go on as they were.")
  private boolean latest;

  @Override
  public Integer call() {
    new LogFlag().apply(context, LogFlag.Detail.WARN);
    Path backup = context.folder().resolve(file);
    try {
      Restored restored = database == null ? intoFolder(backup) : intoDatabase(backup, database);
      context.remark("Restored %s; start the server with %s.".formatted(file, restored.flag()));
      restored.restoration().ifPresent(this::tell);
    } catch (StoreFailure fault) {
      throw new Failure("cannot restore %s: %s".formatted(file, fault.getMessage()));
    }
    return ExitCode.OK;
  }

  private void tell(Restoration restoration) {
    context.remark(
        "Job ids go on from %s, past any that were given out since the backup."
            .formatted(restoration.nextJob()));
    if (!restoration.tokens().isEmpty()) {
      context.remark(
          "These tokens came back, and may have been revoked since. None works until an admin runs 'candor token confirm':");
      Table table = new Table("ID", "USER", "ROLE");
      restoration
          .tokens()
          .forEach(token -> table.row(token.id(), token.user(), token.role().code()));
      table.print(context.out());
    }
  }

  private Restored intoFolder(Path backup) {
    Path folder = data.folder(context);
    if (!Files.isRegularFile(backup)) {
      throw new Failure("cannot restore %s: there is no such file".formatted(file));
    }
    // A server that ran on would write to the store that was moved away, and lose it all.
    try (DataFolder _ = DataFolder.lock(folder)) {
      return new Restored(
          "--data " + Words.shellWord(folder.toString()),
          Backups.restore(backup, Stores.fileIn(folder), latest));
    } catch (IOException fault) {
      throw Failure.cannot("write in", folder, fault);
    }
  }

  private Restored intoDatabase(Path backup, String url) {
    if (data.isGiven()) {
      throw usage("give --data or --database, not both");
    }
    try {
      PostgresAddress address = PostgresAddress.parse(url, context.env());
      return new Restored(
          "--database " + Words.shellWord(address.toString()),
          Backups.move(backup, address, latest));
    } catch (InvalidInput fault) {
      throw usage("--database: " + fault.getMessage());
    }
  }

  private ParameterException usage(String sentence) {
    return new ParameterException(requireNonNull(command).commandLine(), sentence);
  }
}
