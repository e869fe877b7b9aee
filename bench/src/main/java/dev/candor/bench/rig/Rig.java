package dev.candor.bench.rig;

import dev.candor.agent.disk.Trees;
import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;

/**
 * A server and agents, started through {@code ./candor} as an operator would, on loopback. Closing
 * it, or an interrupt, stops them and deletes their data.
 */
public final class Rig implements AutoCloseable {
  private final String token = "bench-" + UUID.randomUUID();
  private final Deque<Daemon> newestFirst = new ConcurrentLinkedDeque<>();
  private final Set<String> nodes = new TreeSet<>();
  private final Path folder;
  private boolean closed;

  public Rig() throws IOException {
    folder = Files.createTempDirectory("candor-bench-");
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Where commands run. The server's data is in "server", and an agent's under its node's name. */
  public Path folder() {
    return folder;
  }

  /** An admin's. */
  public String token() {
    return token;
  }

  /** The address of the server that was started last. */
  public URI address() {
    return URI.create(read(folder.resolve("server/server.url")));
  }

  public CandorClient client() {
    return new CandorClient(address(), token);
  }

  /** {@code ./candor} with these arguments and the rig's token, not yet started. */
  public ProcessBuilder candor(List<String> arguments) {
    ProcessBuilder builder = new ProcessBuilder(Host.checkout().resolve("candor").toString());
    builder.command().addAll(arguments);
    builder.environment().put("CANDOR_ADMIN_TOKEN", token);
    builder.environment().put("CANDOR_TOKEN", token);
    return builder.directory(folder.toFile());
  }

  /**
   * Returns once it serves. A later server finds the data of an earlier one.
   *
   * @param variables such as CANDOR_JAVA_OPTS
   */
  public Daemon startServer(Map<String, String> variables, String... flags) throws IOException {
    return startListener("server", variables, flags);
  }

  /** The same for a federation's router, which stands in the server's place. */
  public Daemon startRouter(Map<String, String> variables, String... flags) throws IOException {
    return startListener("router", variables, flags);
  }

  private Daemon startListener(String kind, Map<String, String> variables, String... flags)
      throws IOException {
    Path announcement = folder.resolve("server/server.url");
    Files.deleteIfExists(announcement);
    ProcessBuilder command = candor(List.of(kind, "--data", "server"));
    if (!List.of(flags).contains("--listen")) {
      Collections.addAll(command.command(), "--listen", "127.0.0.1:0");
    }
    Collections.addAll(command.command(), flags);
    command.environment().putAll(variables);
    Daemon server = start(command);
    server.await("the " + kind, () -> announcement.toFile().length() > 0);
    return server;
  }

  /** Returns once its node is up. */
  public Daemon startAgent(String node, String resources) throws IOException {
    ProcessBuilder command = candor(List.of("agent", "--server", address().toString()));
    Collections.addAll(command.command(), "--data", node, "--name", node, "--resources", resources);
    Daemon agent = start(command);
    agent.await("the agent", () -> agent.log().contains("is connected"));
    nodes.add(node);
    return agent;
  }

  public Cost keeperOf(String node) {
    return new Cost(Long.parseLong(read(folder.resolve(node).resolve("keeper/pid"))));
  }

  /** An interrupt closes the rig while the benchmark's own thread runs on. */
  private synchronized Daemon start(ProcessBuilder command) throws IOException {
    if (closed) {
      throw new Failure("interrupted");
    }
    newestFirst.push(new Daemon(command, Files.createTempFile(folder, "candor", ".log")));
    return newestFirst.getFirst();
  }

  private static String read(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    List<ProcessHandle> keepers =
        nodes.stream().flatMap(node -> ProcessHandle.of(keeperOf(node).pid()).stream()).toList();
    nodes.clear();
    newestFirst.forEach(Daemon::stop);
    newestFirst.clear();
    // A keeper ends by itself once it has neither an agent nor a task.
    for (ProcessHandle keeper : keepers) {
      keeper.onExit().completeOnTimeout(keeper, 10, TimeUnit.SECONDS).join().destroyForcibly();
    }
    try {
      Trees.delete(folder);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
