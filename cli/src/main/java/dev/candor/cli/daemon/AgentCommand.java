package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.Agent;
import dev.candor.cli.command.Cleanup;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.connect.DataFolders;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "agent",
    header = {
      "CANDOR_TOKEN=$(cat agent.token) candor agent --server https://head:7420 --ca-file ca.pem",
      "candor agent --name n1 --resources cpu=16,memory=64Gi --label rack=a"
    },
    description = {
      "Offer this machine to a server, and run its tasks.",
      "",
      "It reads its token from CANDOR_TOKEN, and --server may hold several addresses with commas between. Tasks go on while it is stopped, and it finds them again when it starts."
    })
public final class AgentCommand extends DaemonCommand {

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The agent's data folder. Default: ~/.local/share/candor/agent.")
  private @Nullable Path data;

  @Mixin private @Nullable AgentFlags agent;
  @Mixin private @Nullable ConnectionFlags connection;

  @Override
  void run(Cleanup cleanup) throws InterruptedException {
    ConnectionFlags flags = requireNonNull(connection);
    flags.ignoreSignIn();
    List<URI> servers = flags.servers();
    String token = flags.token(servers);
    Path folder = folder(data, DataFolders::agent);
    cleanup
        .start(
            () ->
                requireNonNull(agent)
                    .start(servers, token, folder, flags.clusterTls(), flags.clusterCaFile()),
            Agent::detach)
        .awaitEnd();
  }
}
