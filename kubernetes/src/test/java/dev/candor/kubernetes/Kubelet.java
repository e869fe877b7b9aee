package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in for the kubelets of all nodes. It runs nothing: it reports what a test says has
 * happened, and serves logs to the API server.
 */
final class Kubelet implements AutoCloseable {
  final AtomicInteger logReads = new AtomicInteger();

  private final Plane plane;
  private final Map<String, byte[]> logs = new ConcurrentHashMap<>();
  private final HttpsServer server =
      HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  Kubelet(Plane plane) throws IOException {
    this.plane = plane;
    server.setHttpsConfigurator(new HttpsConfigurator(plane.tls));
    server.createContext("/containerLogs/", this::serveLog);
    server.start();
  }

  private void serveLog(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    byte[] log = logs.get(uri.getPath().substring("/containerLogs/".length()));
    if (log == null) {
      exchange.sendResponseHeaders(404, -1);
      return;
    }
    Matcher asked = Pattern.compile("limitBytes=(\\d+)").matcher(String.valueOf(uri.getQuery()));
    int limit = asked.find() ? Integer.parseInt(asked.group(1)) : log.length;
    logReads.incrementAndGet();
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(log, 0, Math.min(log.length, limit));
    exchange.close();
  }

  void register(String node, String allocatable, String labels, String spec) {
    plane.create(
        "/api/v1/nodes",
        """
        metadata: {name: %s, labels: {kubernetes.io/hostname: %s, %s}},
        spec: {%s},
        status: {
          allocatable: {memory: 16Gi, pods: 110, %s},
          conditions: [{type: Ready, status: "True"}],
          addresses: [{type: InternalIP, address: 127.0.0.1}],
          daemonEndpoints: {kubeletEndpoint: {Port: %d}}}
        """
            .formatted(node, node, labels, spec, allocatable, server.getAddress().getPort()));
  }

  /** Kubernetes sets "Unknown" for a kubelet that has fallen silent. */
  void setReady(String node, String status) {
    plane.patch(
        "/api/v1/nodes/" + node + "/status",
        "status: {conditions: [{type: Ready, status: '%s'}]}".formatted(status));
  }

  /** The pod is given with its namespace. */
  void write(String pod, String container, String output) {
    logs.put(pod + "/" + container, output.getBytes(StandardCharsets.UTF_8));
  }

  void report(String pod, String status) {
    plane.patch(Plane.pod(pod) + "/status", "status: {" + status + "}");
  }

  /** Its first container ends now, with one of the runtime's reasons. */
  void exit(String pod, int code, String reason) {
    report(
        pod,
        """
        phase: %s,
        containerStatuses: [{name: %s, state: {terminated: {exitCode: %d, reason: %s, finishedAt: "%s"}}}]
        """
            .formatted(
                code == 0 ? "Succeeded" : "Failed",
                plane.get(Plane.pod(pod)).at("/spec/containers/0/name").asString(),
                code,
                reason,
                Instant.now().truncatedTo(ChronoUnit.SECONDS)));
  }

  /** Waits until the pod is being deleted, has it obey SIGTERM, and confirms the deletion. */
  void stop(String pod) {
    awaitDeletion(pod);
    exit(pod, 143, "Error");
    confirm(pod);
  }

  void awaitDeletion(String pod) {
    Scheduling.eventually(() -> assertThat(isBeingDeleted(pod)).as("%s is going", pod).isTrue());
  }

  boolean isBeingDeleted(String pod) {
    return plane.get(Plane.pod(pod)).path("metadata").has("deletionTimestamp");
  }

  void confirm(String pod) {
    plane.delete(Plane.pod(pod) + "?gracePeriodSeconds=0");
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
