package dev.candor.server;

import static java.util.Objects.requireNonNull;

import dev.candor.model.node.HostName;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** The server's socket. It is bound first, so that a start that cannot listen changes nothing. */
public final class Listener implements AutoCloseable {
  private static final int BACKLOG = 1_024;

  /** Longer than the longest wait that a request may ask for. */
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(90);

  private final ServerSocketChannel channel;
  private final @Nullable SSLContext tls;
  private final URI address;
  private volatile @Nullable ServerConnector connector;

  private Listener(ServerSocketChannel channel, @Nullable SSLContext tls, URI address) {
    this.channel = channel;
    this.tls = tls;
    this.address = address;
  }

  /** Takes the address, and what it says of TLS, from the options. */
  public static Listener bind(ServerOptions options) {
    SSLContext tls = tls(options);
    InetSocketAddress wanted = new InetSocketAddress(options.host(), options.port());
    if (wanted.isUnresolved()) {
      throw new StartFailure(
          "no address is known for %s; give one of this machine's with --listen"
              .formatted(Words.quote(options.host())));
    }
    if (!wanted.getAddress().isLoopbackAddress() && tls == null && !options.insecure()) {
      throw new StartFailure(
          ("listening on %s without TLS would show tokens to the network; give a certificate and"
                  + " its key, or allow it with --insecure")
              .formatted(options.host()));
    }
    try {
      ServerSocketChannel channel = ServerSocketChannel.open();
      try {
        channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(wanted, BACKLOG);
        String host = wanted.getAddress().isAnyLocalAddress() ? "localhost" : options.host();
        int port = channel.socket().getLocalPort();
        return new Listener(
            channel,
            tls,
            new URI(tls == null ? "http" : "https", null, host, port, null, null, null));
      } catch (IOException | URISyntaxException failure) {
        channel.close();
        throw failure;
      }
    } catch (IOException | URISyntaxException failure) {
      throw new StartFailure(
          "cannot listen on %s:%s (%s); free that port, or choose another address with --listen"
              .formatted(options.host(), options.port(), failure.getMessage()));
    }
  }

  private static @Nullable SSLContext tls(ServerOptions options) {
    Path certificate = options.tlsCertificate();
    Path key = options.tlsKey();
    if (certificate == null && key == null) {
      return null;
    }
    if (certificate == null || key == null) {
      throw new StartFailure("TLS needs a certificate and its key; give both or neither");
    }
    return Tls.context(certificate, key);
  }

  /** Where clients on this machine reach it. */
  public URI address() {
    return address;
  }

  /** The machine and the socket. While they are the same, so is the way of every agent. */
  String whereabouts() {
    try {
      return HostName.read() + " " + channel.getLocalAddress();
    } catch (IOException failure) {
      throw new StartFailure("cannot learn this machine's name: " + failure.getMessage());
    }
  }

  /** Where other machines reach it, as far as it can tell. */
  URI outerAddress() {
    if (!channel.socket().getInetAddress().isAnyLocalAddress()) {
      return address;
    }
    try {
      String host = InetAddress.getLocalHost().getHostName();
      return new URI(address.getScheme(), null, host, address.getPort(), null, null, null);
    } catch (IOException | URISyntaxException _) {
      throw new StartFailure(
          "this machine's name has no address; say with --advertise where other servers reach this one");
    }
  }

  /** It leaves clients in the backlog until {@link #accept}. */
  public Connector connector(org.eclipse.jetty.server.Server jetty, HttpConfiguration http) {
    SslContextFactory.Server secure = null;
    if (tls != null) {
      secure = new SslContextFactory.Server();
      secure.setSslContext(tls);
      // There is one certificate, and checking its names is the client's part.
      http.addCustomizer(new SecureRequestCustomizer(false));
    }
    ServerConnector made = new ServerConnector(jetty, secure, new HttpConnectionFactory(http));
    made.setIdleTimeout(IDLE_TIMEOUT.toMillis());
    made.setAccepting(false);
    try {
      made.open(channel);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    connector = made;
    return made;
  }

  public void accept() {
    requireNonNull(connector).setAccepting(true);
  }

  /** The port is free when it returns. */
  @Override
  public void close() throws IOException {
    channel.close();
    // The JDK keeps the socket until the thread that was accepting has woken. This waits its turn.
    try {
      channel.accept();
    } catch (ClosedChannelException _) {
      // Expected, since the channel was just closed.
    }
  }
}
