package dev.candor.agent.link;

import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One connection, as messages in and out. It calls back on the loop, and never once closed. */
public interface Wire {
  /** The one who talks through it. */
  interface Listener {
    /** The server has taken the connection, which only one that leads does. */
    void opened();

    void received(ServerMessage message);

    /** Asked whenever the last message has left, so that news piles up into the next one. */
    Optional<AgentMessage> next();

    void failed(Throwable cause);
  }

  /** Sends what the listener has to say, as soon as it can. */
  void flush();

  void abort();

  /**
   * A normal close, which takes the node down at once. Completes when the server has closed too.
   */
  CompletableFuture<?> sayGoodbye();
}
