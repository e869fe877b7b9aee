package dev.candor.agent.link;

import dev.candor.agent.loop.EventLoop;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/** The addresses that lead to the cluster, and what it takes to be let in. */
public final class Servers implements Dialer, AutoCloseable {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** Far less than the kernel's own limit, which would look like a refusal. */
  private static final int PROBE_MILLIS = 2_000;

  private static final Pattern TOKEN = Pattern.compile("[ -~]+");

  private final List<URI> addresses;
  private final String token;
  private final HttpClient http;

  /** Throws IllegalArgumentException with a message for the operator. */
  public Servers(List<URI> addresses, String token, SSLContext tls) {
    if (addresses.isEmpty()) {
      throw new IllegalArgumentException(
          "the agent needs a server; give its address with --server");
    }
    for (URI address : addresses) {
      if (address.getHost() == null
          || !Arrays.asList("http", "https").contains(address.getScheme())) {
        throw new IllegalArgumentException(
            Words.quote(address.toString())
                + " is not a server's address; write it like https://HOST:7420");
      }
    }
    if (!TOKEN.matcher(token).matches()) {
      throw new IllegalArgumentException("the token must be one line of ASCII; check CANDOR_TOKEN");
    }
    this.addresses = List.copyOf(addresses);
    this.token = token;
    this.http = HttpClient.newBuilder().sslContext(tls).build();
  }

  @Override
  public List<URI> addresses() {
    return addresses;
  }

  @Override
  public Wire dial(URI address, boolean leaderOnly, EventLoop loop, Wire.Listener listener) {
    Socket socket = new Socket(loop, listener);
    socket.open(builder(leaderOnly), socketAddress(address));
    return socket;
  }

  @Override
  public void ifRefused(URI address, EventLoop loop, Runnable step) {
    Thread.ofVirtual()
        .name("agent-probe")
        .start(
            () -> {
              if (refuses(address)) {
                loop.post(step);
              }
            });
  }

  /** The HTTP client gives one exception for a refusal, a missing route and an unknown name. */
  private static boolean refuses(URI address) {
    int usualPort = address.getScheme().equals("https") ? 443 : 80;
    try {
      for (InetAddress host : InetAddress.getAllByName(address.getHost())) {
        try (var socket = new java.net.Socket()) {
          socket.connect(
              new InetSocketAddress(host, address.getPort() < 0 ? usualPort : address.getPort()),
              PROBE_MILLIS);
          return false;
        } catch (ConnectException _) {
          // This one does, and so must the rest.
        }
      }
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  private static URI socketAddress(URI server) {
    return URI.create(
        (server.getScheme().equals("https") ? "wss://" : "ws://")
            + server.getRawAuthority()
            + server.getRawPath().replaceAll("/+$", "")
            + AgentMessage.PATH);
  }

  private WebSocket.Builder builder(boolean leaderOnly) {
    return http.newWebSocketBuilder()
        .header("Authorization", "Bearer " + token)
        .header(AgentMessage.LEADER_ONLY, Boolean.toString(leaderOnly && addresses.size() > 1))
        .connectTimeout(CONNECT_TIMEOUT);
  }

  @Override
  public void close() {
    http.shutdownNow();
  }
}
