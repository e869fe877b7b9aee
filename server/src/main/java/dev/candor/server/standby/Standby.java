package dev.candor.server.standby;

import dev.candor.model.api.Problem;
import dev.candor.server.access.Caller;
import dev.candor.server.lead.Duty;
import dev.candor.server.lead.Leadership;
import dev.candor.server.loop.Unavailable;
import dev.candor.server.relay.SocketRelay;
import io.javalin.http.Context;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Passes requests to the leader with the caller's own token, and its answers back as they come.
 * Nothing waits for a frozen leader for longer than its lease.
 */
public final class Standby implements AutoCloseable {
  /** Only a leader that renews its lease and yet does not answer makes anyone wait so long. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(85);

  /** The header with the host that the client named, which a proxy may have set already. */
  public static final String HOST = "X-Forwarded-Host";

  /** Likewise, with its scheme. */
  public static final String SCHEME = "X-Forwarded-Proto";

  private static final List<String> REQUEST_HEADERS =
      List.of(
          "Accept",
          "User-Agent",
          "Authorization",
          "Content-Type",
          "Cookie",
          "Sec-Fetch-Site",
          HOST,
          SCHEME,
          "Idempotency-Key",
          "X-HTTP-Method-Override",
          Caller.USER,
          Caller.ROLE,
          Caller.GROUPS);

  /** Those that are about one connection, in lower case. */
  private static final Set<String> OWN_HEADERS =
      Set.of("connection", "keep-alive", "transfer-encoding", "date", "server");

  private final Leadership leadership;
  private final @Nullable SSLContext trust;
  private @Nullable Upstream upstream;

  /** With no context of its own it trusts the authorities that Java does. */
  public Standby(Leadership leadership, @Nullable SSLContext trust) {
    this.leadership = leadership;
    this.trust = trust;
  }

  /** The address of the agent for which a standby has opened this connection. */
  public static Optional<String> origin(Context context) {
    return Optional.ofNullable(context.header(Upstream.FORWARDED));
  }

  /** There is news of the lease. */
  public synchronized void reconsider() {
    if (upstream != null && !leadership.duty().equals(new Duty.PassOn(upstream.leader()))) {
      close();
    }
  }

  private synchronized Upstream upstream(Context context) {
    reconsider();
    Duty duty = leadership.duty();
    if (duty instanceof Duty.Refuse refusal) {
      throw new Unavailable(refusal.cause() + "; try again");
    }
    if (origin(context).isPresent() || !(duty instanceof Duty.PassOn(URI leader))) {
      throw new Unavailable("the lead is passing from one server to another; try again");
    }
    if (upstream == null) {
      upstream = new Upstream(leader, trust);
    }
    return upstream;
  }

  /**
   * Answers the request with the leader's answer.
   *
   * @throws Unavailable if there is none
   * @throws IOException if it broke off, perhaps after a part was passed on
   * @throws IllegalArgumentException if the request is not well-formed enough to be sent
   */
  public void pass(Context context, byte[] body) throws IOException {
    HttpResponse<InputStream> answer = send(upstream(context), context, body);
    HttpServletResponse response = context.res();
    try (InputStream bytes = answer.body()) {
      response.setStatus(answer.statusCode());
      answer.headers().map().entrySet().stream()
          .filter(header -> !OWN_HEADERS.contains(header.getKey().toLowerCase(Locale.ROOT)))
          .forEach(header -> response.setHeader(header.getKey(), header.getValue().getFirst()));
      bytes.transferTo(response.getOutputStream());
    }
  }

  private static HttpResponse<InputStream> send(Upstream way, Context context, byte[] body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address(way, context))
            .method(context.req().getMethod(), HttpRequest.BodyPublishers.ofByteArray(body))
            .header(Upstream.FORWARDED, sender(context))
            .header(HOST, Objects.toString(context.host(), ""))
            .header(SCHEME, context.scheme())
            .timeout(LONGEST_WAIT);
    for (String name : REQUEST_HEADERS) {
      Optional.ofNullable(context.header(name)).ifPresent(value -> request.setHeader(name, value));
    }
    try {
      return way.http().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    } catch (IOException | RejectedExecutionException failure) {
      throw way.noAnswer(failure);
    } catch (InterruptedException failure) {
      Thread.currentThread().interrupt();
      throw way.noAnswer(failure);
    }
  }

  /**
   * Dials the leader for a WebSocket. That comes before the client's own upgrade, so that an agent
   * with the leader's address as well gets through there first.
   *
   * @param refusal makes the exception for the leader's own
   */
  public SocketRelay relay(Context context, Function<Problem, RuntimeException> refusal) {
    Upstream way = upstream(context);
    WebSocket.Builder builder =
        way.http()
            .newWebSocketBuilder()
            .header(Upstream.FORWARDED, sender(context))
            .connectTimeout(Upstream.CONNECT_TIMEOUT);
    for (String name : List.of("Authorization", Caller.USER, Caller.ROLE, Caller.GROUPS)) {
      Optional.ofNullable(context.header(name)).ifPresent(value -> builder.header(name, value));
    }
    try {
      SocketRelay relay = SocketRelay.dial(builder, address(way, context));
      way.opened(relay);
      return relay;
    } catch (SocketRelay.NotTaken failure) {
      throw failure.problem().map(refusal).orElseGet(() -> way.noAnswer(failure));
    }
  }

  private static URI address(Upstream way, Context context) {
    return URI.create(
        way.leader()
            + context.path()
            + (context.queryString() == null ? "" : "?" + context.queryString()));
  }

  /** Jetty puts an IPv6 address in brackets. */
  private static String sender(Context context) {
    return context.req().getRemoteAddr().replaceAll("[\\[\\]]", "");
  }

  @Override
  public synchronized void close() {
    if (upstream != null) {
      upstream.close();
      upstream = null;
    }
  }
}
