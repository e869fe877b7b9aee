package dev.candor.server.loop;

import dev.candor.model.protocol.ServerMessage;

/** One connection of an agent. No method may block, and none does anything once it is closed. */
public interface AgentLink {
  void send(ServerMessage message);

  boolean isClosing();

  /** Closes after what was sent before. */
  void close();
}
