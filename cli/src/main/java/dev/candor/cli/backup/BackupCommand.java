package dev.candor.cli.backup;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.store.StoreFailure;
import dev.candor.store.database.Backups;
import dev.candor.store.database.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    header = {"candor backup monday.db", "candor backup --data /srv/candor /backups/monday.db"},
    description = {
      "Copy a server's SQLite store into one file, while the server runs or not.",
      "",
      "Run it on the server's machine. The file holds every job's command and environment, so only you can read it. For PostgreSQL, use pg_dump."
    })
public final class BackupCommand implements Callable<Integer> {
  private final Context context = Context.ofCommand();

  @Parameters(paramLabel = "FILE", description = "The backup to make. It must not exist.")
  private Path file = Path.of("");

  @Mixin private DataFlag data = new DataFlag();

  @Override
  public Integer call() {
    Path store = Stores.fileIn(data.folder(context));
    try {
      Backups.copy(store, context.folder().resolve(file));
    } catch (IOException fault) {
      throw Failure.cannot("write", file, fault);
    } catch (StoreFailure fault) {
      throw new Failure("cannot back the store up: " + fault.getMessage());
    }
    context.remark("Backed %s up to %s.".formatted(store, file));
    return ExitCode.OK;
  }
}
