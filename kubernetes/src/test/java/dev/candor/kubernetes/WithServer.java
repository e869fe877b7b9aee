package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.read.ListAppender;
import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.client.Listing;
import dev.candor.kubernetes.api.Access;
import dev.candor.kubernetes.mirror.Patience;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.NodeView;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import dev.candor.server.SharedStore;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * A test with a real server, which schedules for the real API server under the shipped roles. It
 * prints any warning that it did not take, and fails.
 */
abstract class WithServer {
  static final String TASKS = "candor-tasks";
  private static final Duration PATIENCE = Duration.ofSeconds(40);

  private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private final Appender<ILoggingEvent> console = root.getAppender("stderr");
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @TempDir Path folder;
  Plane plane;
  Kubernetes kubernetes;
  Server server;
  CandorClient candor;

  /** It holds from the next start. */
  Patience patience = Patience.USUAL;

  abstract Plane emptyCluster() throws Exception;

  @BeforeEach
  final void startOnEmptyCluster() throws Exception {
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    root.addAppender(log);
    root.detachAppender(console);
    plane = emptyCluster();
    start();
  }

  @AfterEach
  final void stopAll() {
    try {
      if (server != null) {
        server.close();
      }
    } finally {
      root.addAppender(console);
      root.detachAppender(log);
      log.list.forEach(console::doAppend);
    }
    assertThat(takeWarnings()).isEmpty();
  }

  void start() throws IOException {
    start(access(plane.servers.port()));
  }

  Access access(int port) throws IOException {
    return Access.ofKubeconfig(
        Files.writeString(
            folder.resolve("kubeconfig"), plane.servers.kubeconfig(port, "token: " + plane.token)));
  }

  void start(Access access) {
    start(access, "data", null);
  }

  void start(Access access, String data, SharedStore shared) {
    ServerOptions options =
        new ServerOptions(
            folder.resolve(data),
            "127.0.0.1",
            0,
            null,
            null,
            null,
            false,
            "an-admin-token-that-is-long-enough-for-all",
            shared);
    kubernetes = new Kubernetes(access, TASKS, patience);
    server = Server.start(options, null, kubernetes);
    candor = new CandorClient(server.address(), server.adminToken());
  }

  void restart() throws IOException {
    server.close();
    start();
  }

  /** Tries again for as long as an assertion fails. */
  static <T> T eventually(Supplier<T> assertions) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        return assertions.get();
      } catch (AssertionError unmet) {
        if (System.nanoTime() - deadline > 0) {
          throw unmet;
        }
        LockSupport.parkNanos(Duration.ofMillis(25).toNanos());
      }
    }
  }

  NodeView mirrored(String name) {
    return only(candor.nodes(), node -> node.name().equals(name));
  }

  Draft pod(String name) {
    return new Draft(plane, name);
  }

  /** Empty while it has none. */
  String nodeNow(String pod) {
    return plane.get(Plane.pod(pod)).at("/spec/nodeName").asString("");
  }

  /** Waits until it is bound. */
  String nodeOf(String pod) {
    return eventually(() -> assertThat(nodeNow(pod)).as("node of %s", pod).isNotEmpty().actual());
  }

  JsonNode condition(String pod, String type) {
    return plane
        .get(Plane.pod(pod))
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asString().equals(type))
        .findAny()
        .orElse(Json.MAPPER.missingNode());
  }

  /** Waits until the pod itself shows the reason, with all those words. */
  void waits(String pod, String reason, String... words) {
    eventually(
        () ->
            assertThat(condition(pod, "PodScheduled").path("message").asString(""))
                .as("reason of %s", pod)
                .startsWith(reason + ": ")
                .contains(Stream.concat(Stream.of(reason), Stream.of(words)).toList()));
    assertThat(nodeNow(pod)).isEmpty();
  }

  /** As "reason message". */
  List<String> events(String uid, String namespace) {
    return plane
        .get(
            "/api/v1/namespaces/%s/events?fieldSelector=involvedObject.uid=%s"
                .formatted(namespace, uid))
        .path("items")
        .valueStream()
        .map(event -> event.path("reason").asString() + " " + event.path("message").asString())
        .toList();
  }

  String receiptOn(String pod) {
    return plane.get(Plane.pod(pod)).at("/metadata/annotations/candor.dev~1receipt").asString("");
  }

  String uid(String pod) {
    return plane.get(Plane.pod(pod)).at("/metadata/uid").asString();
  }

  JobView job(String name) {
    return eventually(() -> only(candor.jobs(JobFilter.ALL), job -> job.name().equals(name)));
  }

  List<AttemptView> attempts(String job) {
    return candor.attempts(job(job).id(), null, null).all().value().items();
  }

  /** Waits until the job's first attempt has ended. */
  AttemptView ended(String job) {
    return eventually(
        () -> {
          List<AttemptView> attempts = attempts(job);
          assertThat(attempts).first().extracting(AttemptView::termination).isNotNull();
          return attempts.getFirst();
        });
  }

  /** In thousandths of a core. */
  long usedBy(String queue) {
    return only(candor.queues(), each -> each.name().equals(queue)).used().get(Resources.CPU);
  }

  static <T> T only(Listing<T> listing, Predicate<T> wanted) {
    List<T> found = listing.all().value().items().stream().filter(wanted).toList();
    assertThat(found).hasSize(1);
    return found.getFirst();
  }

  String metrics() {
    return get("/metrics");
  }

  String get(String path) {
    try (HttpClient http = HttpClient.newHttpClient()) {
      HttpRequest request =
          HttpRequest.newBuilder(server.address().resolve(path))
              .header("Authorization", "Bearer " + server.adminToken())
              .build();
      return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join().body();
    }
  }

  List<String> logLines() {
    return log.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
  }

  List<String> takeWarnings() {
    List<ILoggingEvent> taken =
        log.list.stream().filter(line -> line.getLevel().isGreaterOrEqual(Level.WARN)).toList();
    log.list.removeAll(taken);
    return taken.stream().map(ILoggingEvent::getFormattedMessage).toList();
  }
}
