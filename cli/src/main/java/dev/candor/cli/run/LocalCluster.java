package dev.candor.cli.run;

import dev.candor.agent.Agent;
import dev.candor.agent.disk.Trees;
import dev.candor.cli.command.Cleanup;
import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.daemon.AgentFlags;
import dev.candor.client.CandorClient;
import dev.candor.model.config.Config;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import dev.candor.model.text.Names;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** A server and an agent for one run, in a temporary folder and on a free port. */
final class LocalCluster {
  private static final Duration CONNECTING = Duration.ofSeconds(60);

  private LocalCluster() {}

  /** Returns once the node is up. The cleanup stops both, and removes the folder. */
  static CandorClient start(Context context, Cleanup cleanup, String config, Resources resources)
      throws InterruptedException {
    Path folder = cleanup.start(() -> temporaryFolder(context), LocalCluster::remove);
    Path configFile = folder.resolve("config.yaml");
    try {
      Files.writeString(configFile, config);
    } catch (IOException fault) {
      throw Failure.cannot("write", configFile, fault);
    }
    Server server =
        cleanup.start(
            () ->
                Server.start(
                    new ServerOptions(
                        folder.resolve("server"),
                        "127.0.0.1",
                        0,
                        configFile,
                        null,
                        null,
                        false,
                        null,
                        null)),
            Server::close);
    Agent agent =
        cleanup.start(
            () ->
                AgentFlags.offering(resources)
                    .start(
                        List.of(server.address()),
                        server.adminToken(),
                        folder.resolve("agent"),
                        Optional.empty(),
                        Optional.empty()),
            Agent::close);
    if (!agent.awaitConnected(CONNECTING)) {
      throw new Failure(
          "the local agent did not reach its server; run with --log-level debug to see why");
    }
    return new CandorClient(server.address(), server.adminToken());
  }

  /** A configuration with just the queues that the jobs name. */
  static String configFor(JobFile file) {
    ObjectNode root = Json.MAPPER.createObjectNode();
    for (JobSpec job : file.jobs()) {
      ObjectNode queue = root;
      for (String name : steps(Objects.requireNonNullElse(job.queue(), Config.DEFAULT_QUEUE))) {
        queue = queue.withObjectProperty("queues").withObjectProperty(name);
      }
    }
    return root.toString();
  }

  /**
   * A path that no queue could have is left out, so that it is refused at its line of the job file.
   */
  private static List<String> steps(String path) {
    try {
      return Arrays.stream(path.split("\\.", -1)).map(Names::word).toList();
    } catch (IllegalArgumentException _) {
      return List.of();
    }
  }

  private static Path temporaryFolder(Context context) {
    Path parent =
        context
            .folder()
            .resolve(
                context.variable("TMPDIR").orElseGet(() -> System.getProperty("java.io.tmpdir")));
    try {
      return Files.createTempDirectory(parent, "candor-run-");
    } catch (IOException fault) {
      throw Failure.cannot("make a folder in", parent, fault);
    }
  }

  private static void remove(Path folder) {
    try {
      Trees.delete(folder);
    } catch (IOException fault) {
      throw Failure.cannot("remove", folder, fault);
    }
  }
}
