package dev.candor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.Agent;
import dev.candor.agent.AgentOptions;
import dev.candor.agent.Isolation;
import dev.candor.agent.check.CheckOptions;
import dev.candor.agent.hook.AgentLimits;
import dev.candor.agent.hook.ClientSetup;
import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.model.api.JobView;
import dev.candor.model.job.JobState;
import dev.candor.model.resource.Resources;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** A real server, in the folder's default place, and a real agent "n1" with two cores. */
public final class Cluster implements AutoCloseable {
  private final Path folder;
  private final Agent agent;
  private Server server;

  public Cluster(Path folder, String config) throws Exception {
    this.folder = folder;
    Files.writeString(folder.resolve("config.yaml"), config);
    server = start(0);
    agent =
        Agent.start(
            new AgentOptions(
                List.of(server.address()),
                server.adminToken(),
                folder.resolve("agent"),
                "n1",
                Resources.parse("cpu=2,memory=4Gi,licence=3"),
                new TreeMap<>(Map.of("rack", "a")),
                null,
                SSLContext.getDefault(),
                false,
                AgentLimits.DEFAULT,
                new ClientSetup(null, Installation.LIBEXEC, null),
                CheckOptions.DEFAULT,
                Isolation.DEFAULT));
    assertThat(agent.awaitConnected(CandorProcess.PATIENCE)).isTrue();
  }

  private Server start(int port) {
    return Server.start(
        new ServerOptions(
            folder.resolve("candor/server"),
            "127.0.0.1",
            port,
            folder.resolve("config.yaml"),
            null,
            null,
            false,
            null,
            null));
  }

  public Cli cli() {
    return new Cli(folder);
  }

  public URI address() {
    return server.address();
  }

  public CandorClient client() {
    return new CandorClient(server.address(), server.adminToken());
  }

  /** Runs {@code candor submit}, and gives the id. */
  public String submit(String... arguments) {
    return cli()
        .out(Stream.concat(Stream.of("submit"), Arrays.stream(arguments)).toArray(String[]::new))
        .strip();
  }

  public JobView job(String id) {
    return client().job(id).value();
  }

  public void await(String id, Predicate<JobView> condition) {
    CandorProcess.await(() -> "a change of " + job(id), () -> condition.test(job(id)));
  }

  /** Leaves the node idle for the next test. */
  public void cancelAll() {
    List<JobView> live =
        client()
            .jobs(JobFilter.ALL.states(List.of(JobState.WAITING, JobState.RUNNING)))
            .all()
            .value()
            .items();
    live.forEach(job -> client().cancel(job.id()));
    live.forEach(job -> await(job.id(), now -> now.state().hasEnded()));
  }

  public void stopAgent() {
    agent.close();
  }

  /** Stops the server, does something meanwhile, and starts it again on the same port. */
  public void restartServer(Runnable meanwhile) {
    int port = server.address().getPort();
    ExpectedWarning.ofLosing(server.address()).expect();
    server.close();
    meanwhile.run();
    server = start(port);
  }

  @Override
  public void close() {
    agent.close();
    server.close();
  }
}
