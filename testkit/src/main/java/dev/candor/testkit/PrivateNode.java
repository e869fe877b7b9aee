package dev.candor.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A real kubelet, containerd, controller manager, CoreDNS and image registry, in a {@link Sandbox}
 * that also holds their API server. The node has eight cores, and a disk of 400 MiB that is in
 * memory, so what a container writes counts against its memory limit too.
 */
public final class PrivateNode {
  public static final String NAME = "node";

  /** All of BusyBox, with NVIDIA_VISIBLE_DEVICES=all as in NVIDIA's images. */
  public static final String IMAGE = "busybox:1";

  /** The same, with a USER that its /etc/passwd lacks. */
  public static final String IMAGE_OF_UNKNOWN_USER = "unknown-user:1";

  /** It holds only /bin/sleep. */
  public static final String IMAGE_WITHOUT_SHELL = "without-shell:1";

  static final String ADDRESS = "198.51.100.1";

  private static final Path PLUGINS = Machine.PEERS.resolve("node/usr/lib/cni");
  private static final List<Path> PROGRAMS =
      List.of(
          PrivateKubernetes.PROGRAMS.resolve("kubelet"),
          Machine.PEERS.resolve("docker/usr/bin/containerd"),
          Machine.PEERS.resolve("node/usr/bin/docker-registry"),
          Machine.PEERS.resolve("coredns/bin/coredns"),
          Path.of("/usr/sbin/runc"),
          Path.of("/usr/bin/podman"));

  private final Path folder;
  private final Process process;
  private final Writer commands;
  private final BufferedReader statuses;

  PrivateNode(Path folder, int port) throws IOException {
    this.folder = folder;
    Sandbox.install(folder);
    Machine.copyResource("node", folder);
    ProcessBuilder builder = new ProcessBuilder("/bin/bash", "node");
    builder.environment().clear();
    builder.environment().put("FOLDER", folder.toString());
    builder.environment().put("PORT", Integer.toString(port));
    builder.environment().put("CNI_PATH", PLUGINS.toString());
    builder.environment().put("KUBECONFIG", folder.resolve("kubeconfig").toString());
    builder
        .environment()
        .put(
            "PATH",
            PROGRAMS.stream()
                .map(program -> program.getParent() + ":")
                .collect(Collectors.joining("", "", "/sbin:/bin")));
    process =
        builder.directory(folder.toFile()).redirectError(folder.resolve("log").toFile()).start();
    commands = process.outputWriter(UTF_8);
    statuses = process.inputReader(UTF_8);
  }

  static void assumePossible() {
    Sandbox.assumePossible();
    Needs.that(Files.exists(Path.of("/sys/fs/cgroup/pids")), "cgroup v1");
    for (Path program : PROGRAMS) {
      Needs.that(Files.isExecutable(program), program + "; see .ci/run");
    }
  }

  /**
   * Runs a program, or a function of the script "node", in the sandbox.
   *
   * @return all that it printed
   * @throws UncheckedIOException with the same, if it fails
   */
  public synchronized String inside(String... command) {
    try {
      commands.write(
          Stream.of(command)
              .map(word -> "'" + word.replace("'", "'\\''") + "'")
              .collect(Collectors.joining(" ", "", "\0")));
      commands.flush();
      String status = statuses.readLine();
      String output =
          new String(Files.readAllBytes(folder.resolve(status == null ? "log" : "output")), UTF_8);
      if (!"0".equals(status)) {
        throw new IOException(String.join(" ", command) + " failed: " + output);
      }
      return output;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** {@link #IMAGE} by a name that the node has not pulled. The registry must be there. */
  public String freshImage() {
    String name = "fresh:" + UUID.randomUUID();
    inside("publish", "busybox", name);
    return name;
  }

  /** While it is away, connections to it are refused. */
  public void registryAway(boolean away) {
    if (away) {
      inside("stop", "docker-registry");
    } else {
      inside("start_registry");
    }
  }

  /** Containers run on. After 12 seconds the node's Ready is Unknown. */
  public void freezeKubelet(boolean frozen) {
    inside("signal", frozen ? "STOP" : "CONT", "kubelet");
  }

  /** The kubelet looks at its disk every ten seconds, which no setting changes. */
  public void fillDisk(boolean full) {
    inside(full ? "fill_disk" : "free_disk");
  }

  /** One so quick that the node stays Ready. Its containers end with 255, for reason Unknown. */
  public void reboot() {
    inside("reboot");
  }

  /** The script then ends all that it started, and deletes the folder. */
  void stop() {
    try {
      commands.close();
    } catch (IOException _) {
      // It has ended already.
    }
    process.onExit().join();
  }
}
