package dev.candor.cli.slurm;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The cluster of the recorded Slurm, as processes of an installation. */
final class ThreeNodes implements AutoCloseable {
  private final Path folder;
  private final Map<String, String> env = new HashMap<>(Installation.trained());
  private final Map<String, Process> daemons = new LinkedHashMap<>();
  private int port;

  ThreeNodes(Path folder) throws IOException {
    this.folder = folder;
    env.put("XDG_DATA_HOME", folder.toString());
    env.put("HOME", folder.toString());
    // The warm JVMs end with the folder.
    env.put("XDG_RUNTIME_DIR", folder.toString());
    env.put("CANDOR_WARM_SECONDS", "60");
    Files.writeString(
        folder.resolve("config.yaml"),
        "queues: {main: {}, short: {max_time_limit: 1h}}\nplacement: [{queue: main}]");
    startServer();
    for (String node : List.of("n1", "n2", "n3")) {
      startAgent(node);
    }
  }

  void startServer() throws IOException {
    start("server", "listening", "server --config config.yaml --listen 127.0.0.1:" + port);
    CandorProcess.await(
        () -> "the server's address",
        () -> Files.exists(folder.resolve("candor/server/server.url")));
    port =
        URI.create(Files.readString(folder.resolve("candor/server/server.url")).strip()).getPort();
  }

  void startAgent(String node) throws IOException {
    start(
        node,
        "is connected",
        "agent --name %1$s --data %1$s --resources cpu=4,memory=4000Mi,%2$s"
            .formatted(
                node,
                node.equals("n3")
                    ? "gpu=0 --label big=true"
                    : "gpu=2 --label fast=true --label gpu_model=a100"));
  }

  private void start(String name, String ready, String arguments) throws IOException {
    Path log = folder.resolve(name + ".log");
    daemons.put(
        name,
        Installation.builder(folder, env, "/bin/sh", "-c", "exec candor " + arguments)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start());
    CandorProcess.await(() -> name + " to start: " + read(log), () -> read(log).contains(ready));
  }

  static String read(Path file) {
    try {
      return Files.exists(file) ? Files.readString(file) : "";
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  void kill(String name) {
    daemons.get(name).destroyForcibly().onExit().join();
  }

  /** What a bash script prints, on both streams, in this folder. */
  String bash(Path where, String script) throws IOException {
    return Installation.bash(where, env, "exec 2>&1\n" + script).out();
  }

  @Override
  public void close() throws IOException {
    bash(folder, "scancel --me; while [ -n \"$(squeue -h)\" ]; do sleep 0.2; done");
    List.copyOf(daemons.values())
        .reversed()
        .forEach(
            daemon -> {
              daemon.destroy();
              daemon.onExit().join();
            });
  }
}
