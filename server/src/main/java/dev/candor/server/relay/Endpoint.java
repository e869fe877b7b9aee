package dev.candor.server.relay;

import io.javalin.websocket.WsContext;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What serves the WebSockets at one path. A router, which relays them all, only prepares them. */
public interface Endpoint {
  /** Sets the limits of a connection, whether it is served here or relayed. */
  void prepare(WsContext context);

  default void opened(WsContext context) {}

  default void text(WsContext context, String message) {}

  default void binary(WsContext context, ByteBuffer message) {}

  /** It may be told twice. */
  default void closed(WsContext context, @Nullable String reason) {}
}
