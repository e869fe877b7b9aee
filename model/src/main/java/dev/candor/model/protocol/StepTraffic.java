package dev.candor.model.protocol;

import dev.candor.model.step.StepMessage;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A message of one of the steps that share an agent's connection. From the server, {@code ended}
 * hangs the step up.
 */
public record StepTraffic(int step, StepMessage message) implements AgentMessage, ServerMessage {
  /** The step's number, and then the piece. Null unless it is a binary message. */
  public @Nullable ByteBuffer encode() {
    return message instanceof StepMessage.Bytes piece
        ? piece.encode(Integer.BYTES).putInt(0, step)
        : null;
  }

  /** Throws IllegalArgumentException if it is no such message. */
  public static StepTraffic decode(ByteBuffer message) {
    if (message.remaining() < Integer.BYTES) {
      throw new IllegalArgumentException("a binary message begins with its step's number");
    }
    return new StepTraffic(message.getInt(), StepMessage.Bytes.decode(message));
  }
}
