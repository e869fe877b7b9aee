package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Context;
import dev.candor.cli.connect.DataFolders;
import dev.candor.server.Server;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "server",
    header = {
      "candor server --config cluster.yaml",
      "candor server --data /srv/candor --listen 0.0.0.0:7420 --tls-cert cert.pem --tls-key key.pem"
    },
    description = {
      "Run a server.",
      "",
      "Its first start writes admin.token in the data folder, unless CANDOR_ADMIN_TOKEN sets the token. Tasks keep running while it is stopped."
    })
public final class ServerCommand implements Callable<Integer> {
  private final Context context;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Default: ~/.local/share/candor/server.")
  private @Nullable Path data;

  @Mixin private @Nullable ServerFlags server;
  @Mixin private @Nullable LogFlag log;

  ServerCommand(Context context) {
    this.context = context;
  }

  @Override
  public Integer call() throws InterruptedException {
    requireNonNull(log).apply(LogFlag.Detail.INFO);
    Path folder = data == null ? DataFolders.server(context) : context.folder().resolve(data);
    try (Cleanup cleanup = new Cleanup(context)) {
      cleanup.start(() -> requireNonNull(server).start(folder), Server::close);
      // Only a signal ends it.
      new CountDownLatch(1).await();
    }
    return ExitCode.OK;
  }
}
