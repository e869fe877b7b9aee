package dev.candor.server.output;

import dev.candor.model.protocol.AgentMessage;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that follow so many that cannot be had.
 *
 * @param cause why those cannot, unless their node dropped them
 */
@SuppressWarnings("ArrayRecordComponent") // Only handed on.
public record Chunk(long dropped, byte[] bytes, @Nullable String cause) {
  /** How much a node is asked for at a time. Less is the present end, or the start of a gap. */
  public static final int FULL = 256 << 10;

  public static Chunk of(AgentMessage.Output answer) {
    return new Chunk(answer.dropped(), Base64.getDecoder().decode(answer.base64()), null);
  }

  /** How far it takes a reader. */
  public long span() {
    return dropped + bytes.length;
  }
}
