package dev.candor.client;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A task's output as it arrives. Its reads may throw {@link UnreachableException}. */
public final class LogStream extends FilterInputStream {
  private final URI server;
  private final long dropped;
  private final @Nullable String cause;

  LogStream(URI server, InputStream bytes, long dropped, @Nullable String cause) {
    super(bytes);
    this.server = server;
    this.dropped = dropped;
    this.cause = cause;
  }

  /**
   * How many bytes from the offset on cannot be had. This stream starts after them, and they count
   * towards the next offset.
   */
  public long dropped() {
    return dropped;
  }

  /** Why they cannot, in words that follow "because". */
  public String droppedBecause() {
    return Objects.requireNonNullElse(cause, "its node did not keep it");
  }

  @Override
  public int read(byte[] bytes, int offset, int length) {
    try {
      return super.read(bytes, offset, length);
    } catch (IOException fault) {
      throw new UnreachableException(server, fault);
    }
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }
}
