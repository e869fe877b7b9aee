package dev.candor.cli.backup;

import dev.candor.cli.command.Context;
import dev.candor.cli.connect.DataFolders;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The data folder of the server whose store is meant. */
final class DataFlag {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The server's data folder. Default: ~/.local/share/candor/server.")
  private @Nullable Path data;

  boolean isGiven() {
    return data != null;
  }

  Path folder(Context context) {
    return data == null ? DataFolders.server(context) : context.folder().resolve(data);
  }
}
