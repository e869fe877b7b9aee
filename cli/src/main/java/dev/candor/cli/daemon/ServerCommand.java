package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Cleanup;
import dev.candor.cli.connect.DataFolders;
import dev.candor.cli.connect.Trust;
import dev.candor.server.Server;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "server",
    header = {
      "candor server --config cluster.yaml",
      "candor server --data /srv/candor --listen 0.0.0.0:7420 --tls-cert cert.pem --tls-key key.pem",
      "candor server --database postgresql://candor@db:5432/candor",
      "candor server --kubeconfig ~/.kube/config",
      "candor server --federation postgresql://candor@db:5432/federation --cluster east"
    },
    description = {
      "Run a server.",
      "",
      "Its first start writes admin.token in the data folder, unless CANDOR_ADMIN_TOKEN sets the token. Tasks keep running while it is stopped. Of several servers on one --database, one leads, and the others pass requests to it until they take over."
    })
public final class ServerCommand extends DaemonCommand {

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The server's data folder. Default: ~/.local/share/candor/server.")
  private @Nullable Path data;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      order = 901,
      description =
          "As a standby, trust a leader with these certificates, in PEM. Default: CANDOR_CA_FILE, else --tls-cert.")
  private @Nullable Path caFile;

  @Mixin private @Nullable ServerFlags server;

  @Override
  void run(Cleanup cleanup) throws InterruptedException {
    Optional<SSLContext> trust = Trust.of(context, caFile);
    cleanup.start(
        () -> requireNonNull(server).start(folder(data, DataFolders::server), trust),
        Server::close);
    // Only a signal ends it.
    new CountDownLatch(1).await();
  }
}
