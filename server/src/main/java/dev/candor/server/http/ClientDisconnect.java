package dev.candor.server.http;

import io.javalin.http.Context;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;

/** Tells whether a request's client has hung up. Jetty notices that only when it writes. */
final class ClientDisconnect {
  /** TLS's word of farewell is shorter than this, and any further request is longer. */
  private static final int TLS_FAREWELL_BYTES = 32;

  private ClientDisconnect() {}

  /** For a request whose body has been read. It takes nothing from the connection. */
  static boolean hasHappened(Context request) {
    EndPoint end =
        ServletContextRequest.getServletContextRequest(request.req())
            .getServletChannel()
            .getEndPoint();
    if (!(end.getTransport() instanceof SocketChannel channel)) {
      return false;
    }
    try (Selector selector = Selector.open()) {
      channel.register(selector, SelectionKey.OP_READ);
      // The end of a stream is ready to be read, and has no bytes.
      return selector.selectNow() > 0
          && channel.socket().getInputStream().available()
              < (end.isSecure() ? TLS_FAREWELL_BYTES : 1);
    } catch (IOException _) {
      return !channel.isOpen();
    }
  }
}
