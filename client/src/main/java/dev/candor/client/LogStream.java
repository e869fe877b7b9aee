package dev.candor.client;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;

/** A task's output as it arrives. Its reads may throw {@link UnreachableException}. */
public final class LogStream extends FilterInputStream {
  private final URI server;
  private final long dropped;

  LogStream(URI server, InputStream bytes, long dropped) {
    super(bytes);
    this.server = server;
    this.dropped = dropped;
  }

  /**
   * How many bytes from the offset on the node has not kept. This stream starts after them, and
   * they count towards the next offset.
   */
  public long dropped() {
    return dropped;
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
