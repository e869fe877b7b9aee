package dev.candor.testkit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A real etcd and kube-apiserver on loopback, either alone or with a {@link PrivateNode}. They end
 * with the JVM.
 */
public final class PrivateKubernetes {
  static final Path PROGRAMS =
      Optional.ofNullable(System.getenv("CANDOR_KUBERNETES_BIN"))
          .map(Path::of)
          .orElse(Machine.PEERS.resolve("kubernetes/bin"));
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String HOST = "127.0.0.1";

  /** As on GKE, a pod of these classes needs a quota that covers it. */
  private static final String ADMISSION =
      """
      apiVersion: apiserver.config.k8s.io/v1
      kind: AdmissionConfiguration
      plugins:
      - name: ResourceQuota
        configuration:
          apiVersion: apiserver.config.k8s.io/v1
          kind: ResourceQuotaConfiguration
          limitedResources:
          - resource: pods
            matchScopes:
            - {scopeName: PriorityClass, operator: In, values: [system-node-critical, system-cluster-critical]}
      """;

  private final String adminToken = UUID.randomUUID().toString();
  private final List<Process> servers = new CopyOnWriteArrayList<>();
  private final Path folder = Files.createTempDirectory("candor-kubernetes");
  private final List<Integer> ports = Machine.freePorts(3);
  private final @Nullable PrivateNode node;

  private PrivateKubernetes(boolean withNode) throws IOException {
    node = withNode ? new PrivateNode(folder, port()) : null;
  }

  /** Skips the calling test where the programs are missing, or fails it when {@code CI=true}. */
  public static PrivateKubernetes start() throws IOException, GeneralSecurityException {
    return start(false);
  }

  /** The same with a node, which registers itself a few seconds later. */
  public static PrivateKubernetes startWithNode() throws IOException, GeneralSecurityException {
    PrivateNode.assumePossible();
    PrivateKubernetes plane = start(true);
    plane.node().inside("join");
    return plane;
  }

  private static PrivateKubernetes start(boolean withNode)
      throws IOException, GeneralSecurityException {
    Needs.that(
        Stream.of("etcd", "kube-apiserver", "kubectl")
            .allMatch(program -> Files.isExecutable(PROGRAMS.resolve(program))),
        "etcd, kube-apiserver and kubectl in %s, or in CANDOR_KUBERNETES_BIN; see docs/kubernetes.md"
            .formatted(PROGRAMS));
    PrivateKubernetes plane = new PrivateKubernetes(withNode);
    Runtime.getRuntime().addShutdownHook(new Thread(plane::stop));
    plane.launch();
    if (withNode) {
      plane.node().registryAway(false);
      plane.node().inside("make_images");
    }
    plane.awaitReady();
    return plane;
  }

  private void launch() throws IOException, GeneralSecurityException {
    String client = "http://" + HOST + ":" + ports.get(1);
    String peer = "http://" + HOST + ":" + ports.get(2);
    serve(
        "etcd",
        List.of(
            "--data-dir=etcd",
            "--unsafe-no-fsync",
            "--initial-cluster=default=" + peer,
            "--listen-client-urls=" + client,
            "--advertise-client-urls=" + client,
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer));
    byte[] signing =
        KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    Files.writeString(
        folder.resolve("accounts.key"),
        "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
            .formatted(Base64.getMimeEncoder().encodeToString(signing)));
    Files.writeString(folder.resolve("tokens.csv"), adminToken + ",admin,admin,system:masters\n");
    Files.writeString(folder.resolve("kubeconfig"), kubeconfig(port(), "token: " + adminToken));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--etcd-servers=" + client,
                "--bind-address=" + HOST,
                "--secure-port=" + port(),
                "--cert-dir=.",
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=192.0.2.0/24",
                "--kubelet-preferred-address-types=InternalIP",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--anonymous-auth=false",
                "--profiling=false",
                "--service-account-issuer=test",
                "--service-account-key-file=accounts.key",
                "--service-account-signing-key-file=accounts.key"));
    if (node == null) {
      arguments.add("--advertise-address=" + HOST);
      // No controller would ever lift the taints and finalizers that these add.
      arguments.add(
          "--disable-admission-plugins=TaintNodesByCondition,StorageObjectInUseProtection");
    } else {
      arguments.add("--advertise-address=" + PrivateNode.ADDRESS);
      arguments.add(
          "--admission-control-config-file="
              + Files.writeString(folder.resolve("admission.yaml"), ADMISSION));
    }
    serve("kube-apiserver", arguments);
  }

  private void serve(String program, List<String> arguments) throws IOException {
    if (node != null) {
      node.inside(
          Stream.concat(Stream.of("start", program), arguments.stream()).toArray(String[]::new));
      return;
    }
    servers.add(
        command(program, arguments)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
            .start());
  }

  /** With nothing of this process's environment, which may point at a real cluster. */
  private ProcessBuilder command(String program, List<String> arguments) {
    ProcessBuilder command = new ProcessBuilder(PROGRAMS.resolve(program).toString());
    command.command().addAll(arguments);
    command.environment().clear();
    command.environment().put("HOME", folder.toString());
    command.environment().put("KUBECONFIG", folder.resolve("kubeconfig").toString());
    return command.directory(folder.toFile()).redirectErrorStream(true);
  }

  private void awaitReady() throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (servers.stream().allMatch(Process::isAlive) && System.nanoTime() - deadline < 0) {
      try {
        kubectl("get", "--raw=/readyz");
        return;
      } catch (IOException _) {
        LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
      }
    }
    Path log = folder.resolve(node == null ? "log" : "kube-apiserver.log");
    throw new IOException("Kubernetes did not start: " + Files.readString(log));
  }

  public PrivateNode node() {
    return Objects.requireNonNull(node, "it was started without a node");
  }

  public int port() {
    return ports.getFirst();
  }

  public String adminToken() {
    return adminToken;
  }

  /** The API server's, for loopback, followed by its authority's. */
  public Path certificate() {
    return folder.resolve("apiserver.crt");
  }

  public Path key() {
    return folder.resolve("apiserver.key");
  }

  /** The text of one that leads to this loopback port, with the user's fields as YAML. */
  public String kubeconfig(int port, String user) {
    return """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts:
        - name: test
          context: {cluster: test, user: test}
        clusters:
        - name: test
          cluster: {server: "https://%s:%d", certificate-authority: "%s"}
        users:
        - name: test
          user: {%s}
        """
        .formatted(HOST, port, certificate(), user);
  }

  /**
   * Runs it as an administrator, and gives all that it printed.
   *
   * @throws IOException with the same, if it fails
   */
  public String kubectl(String... arguments) throws IOException {
    Process process = command("kubectl", List.of(arguments)).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(output);
    }
    return output;
  }

  /** The data is disposable, so nothing is given time to stop. */
  private void stop() {
    if (node != null) {
      node.stop();
    }
    servers.forEach(server -> server.destroyForcibly().onExit().join());
    Machine.delete(folder);
  }
}
