package dev.candor.server.loop;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent's hello, with its address filled in and its identity hashed.
 *
 * @param admin whether it came with an admin's token
 * @param version of the protocol
 */
public record AgentHello(
    @Nullable String cluster,
    String identityHash,
    NodeSpec node,
    List<AttemptId> attempts,
    boolean admin,
    int version,
    Way way) {

  /**
   * How it came.
   *
   * @param local whether its address is only a guess, since it is on the server's own machine
   * @param serverAddress this machine's, if the agent reached it from another
   * @param alone as in {@link ServerMessage.Welcome}
   */
  public record Way(boolean local, @Nullable String serverAddress, boolean alone) {}

  /** Such an agent would skip in silence some of what a launch says. */
  boolean isOutdated() {
    return version < AgentMessage.VERSION;
  }
}
