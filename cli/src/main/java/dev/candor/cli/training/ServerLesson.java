package dev.candor.cli.training;

import dev.candor.cli.Main;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the commands do that hold a server or a scheduler, or need every other command loaded. */
final class ServerLesson {
  /**
   * A cache loads all of its classes at once. {@code agent} would pay for the server's with 25 MiB
   * on every node, to save a second at each boot.
   */
  static final List<String> COMMANDS =
      List.of("server", "router", "up", "run", "simulate", "replay", "help", "completion");

  private static final String SCENARIO =
      """
      config: {queues: {lab: {guarantee: {gpu: 2}}, guests: {}}}
      nodes: [{name: n, count: 2, resources: {cpu: 8, gpu: 2}}]
      jobs:
        - {queue: guests, count: 6, resources: {gpu: 1}, runs_for: 2h, time_limit: 3h}
        - {queue: lab, at: 1h, gang: true, count: 2, resources: {gpu: 1}, runs_for: 1h}
      """;

  private ServerLesson() {}

  /** The arguments are a command to run while the server is up. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Main.prepareJson();
    CompletableFuture<String> server =
        CompletableFuture.supplyAsync(
            () -> Rehearsal.run("server --listen 127.0.0.1:0"),
            Thread.ofPlatform().daemon()::start);
    Path data = Path.of("candor", "server");
    while (data.resolve("server.url").toFile().length() == 0) {
      server.getNow(""); // Throws if it did not start.
      Thread.sleep(Duration.ofMillis(50));
    }
    try (PretendNode _ =
        new PretendNode(
            URI.create(Files.readString(data.resolve("server.url")).strip()),
            Files.readString(data.resolve("admin.token")).strip())) {
      Cache.run(new ProcessBuilder(arguments));
      Rehearsal.run("run -- echo hello");
      Rehearsal.run("replay");
      Rehearsal.run("help");
      Rehearsal.run("completion");
      Rehearsal.expect(0, "simulate -", SCENARIO);
    } catch (IOException | RuntimeException fault) {
      fault.printStackTrace();
      System.exit(1);
    }
    // Like the signal that ends a real one, this stops the server.
    System.exit(0);
  }
}
