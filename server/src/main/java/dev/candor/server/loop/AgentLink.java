package dev.candor.server.loop;

import dev.candor.model.protocol.ServerMessage;

/** One connection of an agent. Neither method may block, and both do nothing once it is closed. */
public interface AgentLink {
  void send(ServerMessage message);

  /** Closes after what was sent before. */
  void close();
}
