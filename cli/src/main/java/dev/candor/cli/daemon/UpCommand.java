package dev.candor.cli.daemon;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.Agent;
import dev.candor.cli.command.Cleanup;
import dev.candor.cli.connect.ConnectionFlags;
import dev.candor.cli.connect.DataFolders;
import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.server.Server;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "up",
    header = {"candor up", "candor up --config examples/cluster.yaml --resources cpu=8"},
    description = {
      "Run a server and an agent on this machine.",
      "",
      "It takes the flags of both. Its agent dials its own server, at --server if that is given, and trusts --tls-cert unless there is a --ca-file. Tasks go on while it is stopped."
    })
public final class UpCommand extends DaemonCommand {
  private static final String LOGIN_ADVICE =
      "to see the cluster, open the link that 'candor login' prints";
  private static final Duration CONNECTING = Duration.ofSeconds(30);

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "The server's folder; the agent's is then DIR/agent. Default: those of 'server' and 'agent'.")
  private @Nullable Path data;

  @Mixin private @Nullable ServerFlags serverFlags;
  @Mixin private @Nullable AgentFlags agentFlags;
  @Mixin private @Nullable ConnectionFlags connection;

  @Override
  void run(Cleanup cleanup) throws InterruptedException {
    ConnectionFlags flags = requireNonNull(connection);
    Optional<List<URI>> dial = flags.flaggedServers();
    Optional<SSLContext> tls = flags.tls().or(() -> requireNonNull(serverFlags).ownCertificate());
    Path serverData = folder(data, DataFolders::server);
    Path agentData = data == null ? DataFolders.agent(context) : serverData.resolve("agent");

    Server server =
        cleanup.start(
            () -> requireNonNull(serverFlags).start(serverData, flags.tls()), Server::close);
    String token = server.adminToken();
    List<URI> servers = dial.orElse(List.of(server.address()));
    Agent agent =
        cleanup.start(
            () ->
                requireNonNull(agentFlags)
                    .start(
                        servers,
                        token,
                        agentData,
                        tls,
                        flags.caFile().or(() -> requireNonNull(serverFlags).ownCertificateFile())),
            Agent::detach);
    if (agent.awaitConnected(CONNECTING)) {

      inviteToPages(new CandorClient(servers, token, tls.orElse(null), _ -> {}));
      LoggerFactory.getLogger(UpCommand.class)
          .info(
              "ready; in another terminal, {}try: candor run -- echo hello",
              serverData.equals(DataFolders.server(context))
                  ? ""
                  : "set CANDOR_SERVER to %s and CANDOR_TOKEN to the admin token, and "
                      .formatted(server.address()));
    }
    agent.awaitEnd();
  }

  /** Whoever can read a log must not become an admin by it. */
  private void inviteToPages(CandorClient client) {
    if (!context.err().isTerminal()) {
      LoggerFactory.getLogger(UpCommand.class).info(LOGIN_ADVICE);
      return;
    }
    try {
      context
          .err()
          .line(
              "to see the cluster, open %s (it logs in once; 'candor login' prints another)"
                  .formatted(client.login().value().url()));
    } catch (ClientException _) {
      context.err().line(LOGIN_ADVICE);
    }
  }
}
