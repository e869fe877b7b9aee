package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.Agent;
import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Context;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.connect.DataFolders;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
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
public final class AgentCommand implements Callable<Integer> {
  private final Context context;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Default: ~/.local/share/candor/agent.")
  private @Nullable Path data;

  @Mixin private @Nullable AgentFlags agent;
  @Mixin private @Nullable ConnectionFlags connection;
  @Mixin private @Nullable LogFlag log;

  AgentCommand(Context context) {
    this.context = context;
  }

  @Override
  public Integer call() throws InterruptedException {
    requireNonNull(log).apply(LogFlag.Detail.INFO);
    ConnectionFlags flags = requireNonNull(connection);
    List<URI> servers = flags.servers();
    String token = flags.token(servers);
    Path folder = data == null ? DataFolders.agent(context) : context.folder().resolve(data);
    try (Cleanup cleanup = new Cleanup(context)) {
      cleanup
          .start(
              () -> requireNonNull(agent).start(servers, token, folder, flags.tls()), Agent::detach)
          .awaitEnd();
    }
    return ExitCode.OK;
  }
}
