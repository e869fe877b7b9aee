package dev.candor.server.agents;

import dev.candor.model.api.ConfigView;
import dev.candor.model.config.Config;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.state.LiveState;
import dev.candor.model.text.Json;
import dev.candor.scheduler.explain.NodeFacts;
import dev.candor.server.loop.AgentHello;
import dev.candor.server.loop.AgentLink;
import dev.candor.server.loop.Command;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.LeaderState;
import dev.candor.server.loop.Request;
import dev.candor.server.time.Clocks;
import dev.candor.server.time.ClusterClock;
import dev.candor.store.Inherited;
import dev.candor.store.Loaded;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tools.jackson.core.JacksonException;

/** Takes an agent's messages the way of its socket, into a cluster where a job waits. */
public final class AgentTalk {
  private static final AgentLink LINK =
      new AgentLink() {
        @Override
        public boolean isClosing() {
          return false;
        }

        @Override
        public void send(ServerMessage message) {
          Json.MAPPER.writeValueAsString(message);
        }

        @Override
        public void close() {}
      };

  private AgentTalk() {}

  /** One message to a line. Returns false at the first that is refused. */
  public static boolean hold(String lines) {
    ClusterClock clock = new ClusterClock(new Clocks(() -> 1_000, () -> 0, Optional::empty));
    Loaded empty =
        new Loaded(
            "c",
            1,
            LiveState.empty(Config.parse("{}")),
            new ConfigView(0, Instant.EPOCH, "root", "{}"),
            List.of(),
            Map.of(),
            0,
            Inherited.NOTHING,
            null,
            null,
            List.of());
    LeaderState cluster = new LeaderState(empty, clock.millis(), clock::steadyMillis);
    List<JobSpec> jobs =
        JobFile.parse("{command: x, count: 3, retries: 1, resources: {gpu: 1}}").jobs();
    turn(
        cluster,
        clock,
        Commands.submit(
            jobs, new Submitter("ann", false, "/"), null, Map.of(), _ -> Optional.empty()));
    String node = "";
    for (String line : lines.lines().toList()) {
      AgentMessage message;
      try {
        message = AgentMessages.parse(line);
      } catch (JacksonException | IllegalArgumentException _) {
        return false;
      }
      switch (message) {
        case AgentMessage.Hello hello -> {
          node = hello.node().name();
          AgentHello.Way way = new AgentHello.Way(false, null, false);
          turn(
              cluster,
              clock,
              Commands.hello(
                  LINK,
                  new AgentHello(
                      hello.cluster(),
                      hello.identity(),
                      hello.node(),
                      hello.attempts(),
                      false,
                      hello.version(),
                      way)));
        }
        case AgentMessage.Report report ->
            turn(cluster, clock, Commands.report(LINK, node, report));
        case AgentMessage.Signalled _, StepTraffic _ -> {}
        case AgentMessage.Output output -> Base64.getDecoder().decode(output.base64());
      }
      turn(
          cluster,
          clock,
          Commands.read(inspector -> inspector.nodes().stream().map(NodeFacts::view).toList()));
    }
    return true;
  }

  private static <T> void turn(LeaderState cluster, ClusterClock clock, Command<T> command) {
    Request<T> request = new Request<>(command, new CompletableFuture<>());
    cluster.decide(List.of(request), clock).effects().forEach(Runnable::run);
    request.reply().join();
  }
}
