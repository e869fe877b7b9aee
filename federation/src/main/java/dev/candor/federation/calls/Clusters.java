package dev.candor.federation.calls;

import dev.candor.federation.store.MemberCluster;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.relay.SocketRelay;
import dev.candor.store.sql.TimedCalls;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A router's ways to the clusters. */
public final class Clusters implements AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);

  private final HttpClient http;
  private final MeterRegistry registry;
  private final Map<String, ClusterApi> measured = new ConcurrentHashMap<>();

  /** With no context of its own it trusts the authorities that Java does. */
  public Clusters(@Nullable SSLContext trust, MeterRegistry registry) {
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(CONNECT_TIMEOUT);
    this.http = (trust == null ? builder : builder.sslContext(trust)).build();
    this.registry = registry;
  }

  /** Makes one kind of call, as in {@code call(ClusterApi::read, ask)}. */
  public <T> T call(BiFunction<ClusterApi, ClusterRequest, T> kind, ClusterRequest outgoing) {
    return kind.apply(measured.computeIfAbsent(outgoing.to().name(), this::measure), outgoing);
  }

  /** Opens a WebSocket there, or throws the cluster's refusal. */
  public SocketRelay relay(ClusterRequest outgoing) {
    WebSocket.Builder builder = http.newWebSocketBuilder();
    outgoing.identification().forEach(builder::header);
    try {
      return SocketRelay.dial(builder, outgoing.uri());
    } catch (SocketRelay.NotTaken failure) {
      String cluster = outgoing.to().name();
      // A 401 is about the routers' credential, and not the user's.
      throw failure
          .problem()
          .filter(problem -> problem.status() != 401)
          .map(ApiFailure::passedOn)
          .orElseGet(() -> new NoAnswer(cluster, 503, "does not answer", true));
    }
  }

  private ClusterApi measure(String cluster) {
    return TimedCalls.wrap(
        ClusterApi.class,
        new HttpClusterApi(http),
        Timer.builder("candor.cluster.call")
            .description("A router's calls to clusters")
            .tag("cluster", cluster),
        registry);
  }

  /** Does something for all members at once, and gives the results in their order. */
  public static <T> List<T> sideBySide(
      List<MemberCluster> members, Function<MemberCluster, T> work) {
    return members.stream()
        .map(
            member ->
                CompletableFuture.supplyAsync(() -> work.apply(member), Thread.ofVirtual()::start))
        .toList()
        .stream()
        .map(DecisionLoop::await)
        .toList();
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
