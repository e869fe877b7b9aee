package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Cleanup;
import dev.candor.cli.connect.DataFolders;
import dev.candor.cli.connect.Trust;
import dev.candor.federation.router.Router;
import dev.candor.server.ServerOptions;
import dev.candor.server.notices.Destinations;
import dev.candor.store.database.PostgresAddress;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "router",
    header = {
      "candor router --federation postgresql://candor@db:5432/federation",
      "candor router --federation postgresql://candor@db:5432/federation --listen 0.0.0.0:7420 --tls-cert cert.pem --tls-key key.pem"
    },
    description = {
      "Run a router, which serves a federation's clusters at one address.",
      "",
      "Any number may run. The first writes admin.token in its data folder, unless CANDOR_ADMIN_TOKEN sets the token. A cluster joins with 'candor server --federation URL --cluster NAME'."
    })
public final class RouterCommand extends DaemonCommand {
  @Option(
      names = "--federation",
      paramLabel = "URL",
      required = true,
      description = "The federation's store: " + ListenFlags.ABOUT_DATABASE + ".")
  private String federation = "";

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder for the admin token. Default: ~/.local/share/candor/router.")
  private @Nullable Path data;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      order = 901,
      description =
          "Trust clusters with these certificates, in PEM. Default: CANDOR_CA_FILE, else Java's authorities.")
  private @Nullable Path caFile;

  @Mixin private @Nullable ListenFlags listen;

  @Override
  void run(Cleanup cleanup) throws InterruptedException {
    ListenFlags flags = requireNonNull(listen);
    PostgresAddress database = flags.database("--federation", federation);
    ServerOptions options =
        flags.options(folder(data, DataFolders::router), null, null, Destinations.NONE);
    SSLContext trust = Trust.of(context, caFile).orElse(null);
    cleanup.start(() -> Router.start(options, database, trust), Router::close);
    // Only a signal ends it.
    new CountDownLatch(1).await();
  }
}
