package dev.candor.cli.faults;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Keepers;
import dev.candor.client.CandorClient;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.Role;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.node.NodeState;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** A server and its agents, each a process that can be killed. Tasks run in the given folder. */
final class ProcessCluster implements AutoCloseable {
  private static final String TOKEN = "token-for-the-tests-of-faults-and-nothing-else";

  private final Path folder;
  private final Deque<CandorProcess> processes = new ArrayDeque<>();
  private CandorProcess server;
  private URI address;
  private CandorProcess.Jvm jvm = CandorProcess.Jvm.PRESENT;

  ProcessCluster(Path folder) {
    this.folder = folder;
  }

  void startServer(String config) throws IOException {
    writeConfig(config);
    startServer(Map.of());
  }

  void writeConfig(String config) throws IOException {
    Files.writeString(folder.resolve("config.yaml"), config);
  }

  /** For the processes that are started from now on. */
  void use(CandorProcess.Jvm next) {
    jvm = next;
  }

  void killServer() {
    server.kill();
  }

  void moveServer() throws IOException {
    address = null;
    restartServer();
  }

  void restartServer() throws IOException {
    startServer(Map.of());
  }

  /** On the last one's port, if there was one. */
  CandorProcess startServer(Map<String, String> env, String... flags) throws IOException {
    int port = address == null ? 0 : address.getPort();
    Path announcement = folder.resolve("server/server.url");
    Files.deleteIfExists(announcement);
    server = spawnServer("server", port, env, flags);
    address = awaitAddress("server");
    return server;
  }

  /** Returns at once. Its data folder has this name. */
  CandorProcess spawnServer(String name, int port, Map<String, String> env, String... flags) {
    List<String> arguments =
        new ArrayList<>(List.of("server", "--data", name, "--listen", "127.0.0.1:" + port));
    Collections.addAll(arguments, "--config", "config.yaml");
    Collections.addAll(arguments, flags);
    Map<String, String> all = new HashMap<>(env);
    all.put("CANDOR_ADMIN_TOKEN", TOKEN);
    return start(all, arguments.toArray(String[]::new));
  }

  URI awaitAddress(String name) {
    await("the server", () -> !lines(name + "/server.url").isEmpty());
    return URI.create(lines(name + "/server.url").getFirst());
  }

  CandorProcess server() {
    return server;
  }

  URI address() {
    return address;
  }

  /** Returns once its node is up. */
  CandorProcess startAgent(String name, int cores, String... flags) {
    return connected(spawnAgent(address, Map.of(), name, cores, flags));
  }

  static CandorProcess connected(CandorProcess agent) {
    agent.awaitOutput("is connected");
    return agent;
  }

  /** Returns at once. Its data folder has the node's name. */
  CandorProcess spawnAgent(
      URI via, Map<String, String> env, String name, int cores, String... flags) {
    return spawnAgent(List.of(via), env, name, cores, flags);
  }

  CandorProcess spawnAgent(
      List<URI> via, Map<String, String> env, String name, int cores, String... flags) {
    String servers = via.stream().map(URI::toString).collect(Collectors.joining(","));
    List<String> arguments =
        new ArrayList<>(List.of("agent", "--server", servers, "--data", name, "--name", name));
    Collections.addAll(arguments, "--resources", "cpu=" + cores);
    Collections.addAll(arguments, flags);
    Map<String, String> all = new HashMap<>(env);
    all.put("CANDOR_TOKEN", TOKEN);
    return start(all, arguments.toArray(String[]::new));
  }

  /** On a node that has mounts of its own, which this line of shell makes. */
  CandorProcess startAgentAfter(String mounts, String name, int cores) {
    Needs.that(System.getProperty("user.name").equals("root"), "root");
    List<String> wrapper =
        List.of("unshare", "--mount", "sh", "-ec", mounts + "; exec \"$@\"", "sh");
    processes.add(
        CandorProcess.start(
            folder,
            Map.of("CANDOR_TOKEN", TOKEN),
            new CandorProcess.Jvm(wrapper, null),
            "agent",
            "--server",
            address.toString(),
            "--data",
            name,
            "--name",
            name,
            "--resources",
            "cpu=" + cores));
    return connected(processes.getLast());
  }

  /** Commands as a new user. */
  Cli cliOf(String user, Role role) {
    return cli().with("CANDOR_TOKEN", client().createToken(user, role).value().token());
  }

  long keeperOf(String node) {
    // An agent may be connected before its keeper has started.
    await("the keeper of " + node, () -> !read(node + "/keeper/pid").isEmpty());
    return Long.parseLong(read(node + "/keeper/pid").strip());
  }

  private CandorProcess start(Map<String, String> env, String... arguments) {
    processes.add(CandorProcess.start(folder, env, jvm, arguments));
    return processes.getLast();
  }

  /** Commands as the admin. */
  Cli cli() {
    return cli(List.of(address));
  }

  Cli cli(List<URI> servers) {
    return new Cli(folder)
        .with("CANDOR_SERVER", servers.stream().map(URI::toString).collect(Collectors.joining(",")))
        .with("CANDOR_TOKEN", TOKEN);
  }

  CandorClient client() {
    return client(List.of(address));
  }

  static CandorClient client(List<URI> servers) {
    return new CandorClient(servers, TOKEN, null, _ -> {});
  }

  String submit(String jobFile) {
    return client().submit(jobFile, folder).value().getFirst().id();
  }

  /** Waits for as long as the job keeps getting on, however large it is. */
  JobView awaitEnd(String job) {
    JobView view = client().job(job).value();
    while (!view.state().hasEnded()) {
      TaskCounts before = view.tasks();
      await(
          "the end of job " + job,
          () -> !client().awaitJob(job, Duration.ofSeconds(5)).value().tasks().equals(before));
      view = client().job(job).value();
    }
    return view;
  }

  List<AttemptView> attempts(String job) {
    return client().attempts(job, null, null).all().value().items();
  }

  /** What the first task of a job has printed. */
  String stdout(String job) throws IOException {
    try (InputStream output = client().logs(job, 0, null, OutputStreamName.STDOUT, 0)) {
      return new String(output.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  String metrics() throws IOException {
    URLConnection request = address.resolve("/metrics").toURL().openConnection();
    request.setRequestProperty("Authorization", "Bearer " + TOKEN);
    try (InputStream text = request.getInputStream()) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  NodeState stateOf(String node) {
    return node(node).state();
  }

  NodeView node(String node) {
    return client().nodes().all().value().items().stream()
        .filter(view -> view.name().equals(node))
        .findAny()
        .orElseThrow();
  }

  /** The whole lines of a file that tasks write; none if it is not there yet. */
  List<String> lines(String file) {
    String text = read(file);
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
  }

  private String read(String file) {
    try {
      return Files.readString(folder.resolve(file));
    } catch (NoSuchFileException _) {
      return "";
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /** Whether a task holds the lock on this file, as it does for just as long as it lives. */
  boolean isLocked(String file) {
    try {
      ProcessBuilder probe =
          new ProcessBuilder("flock", "--nonblock", folder.resolve(file).toString(), "true");
      return probe.start().onExit().join().exitValue() != 0;
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /** All that the servers and agents have printed. */
  List<String> log() {
    return processes.stream().flatMap(process -> (process.out() + process.err()).lines()).toList();
  }

  void await(String what, BooleanSupplier condition) {
    CandorProcess.await(() -> what + ", with this log:\n" + String.join("\n", log()), condition);
  }

  /** Shuts the agents down, then the server, and leaves no keeper or task. */
  @Override
  public void close() {
    processes.stream().filter(process -> !process.equals(server)).forEach(CandorProcess::close);
    if (server != null) {
      server.close();
    }
    Keepers.awaitGone(folder);
  }
}
