package dev.candor.agent.keeper;

import dev.candor.agent.loop.EventLoop;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Either end of the keeper's socket. Messages travel in groups, and a thread of its own writes, so
 * a stuck peer holds up none.
 */
public final class Channel implements AutoCloseable {
  private static final int BUFFER_SIZE = 32 * 1_024;

  private final SocketChannel socket;
  private final EventLoop loop;
  private final EventLoop writer;
  private final List<String> unsent = new ArrayList<>();

  /** The loop is the one that sends. */
  public Channel(SocketChannel socket, EventLoop loop, EventLoop writer) {
    this.socket = socket;
    this.loop = loop;
    this.writer = writer;
  }

  /**
   * It leaves with whatever the loop's waiting steps send. One that cannot be sent is dropped: the
   * reader will find the connection broken.
   */
  public synchronized void send(KeeperMessage message) {
    if (unsent.isEmpty()) {
      loop.post(this::flush);
    }
    unsent.add(message.line() + "\n");
  }

  private synchronized void flush() {
    byte[] lines = String.join("", unsent).getBytes(StandardCharsets.UTF_8);
    unsent.clear();
    writer.post(() -> attempt(() -> Channels.newOutputStream(socket).write(lines)));
  }

  /** The peer reads what was sent, and then the end. */
  public void hangUp() {
    flush();
    writer.post(() -> attempt(socket::shutdownOutput));
  }

  /** Blocks until the connection ends. The listener gets the messages that came together. */
  public void listen(Consumer<List<KeeperMessage>> listener) {
    BufferedReader reader =
        new BufferedReader(
            Channels.newReader(socket, StandardCharsets.UTF_8.newDecoder(), BUFFER_SIZE),
            BUFFER_SIZE);
    List<KeeperMessage> group = new ArrayList<>();
    attempt(
        () -> {
          for (String line = reader.readLine(); line != null; line = reader.readLine()) {
            KeeperMessage.parse(line).ifPresent(group::add);
            if (!reader.ready()) {
              listener.accept(List.copyOf(group));
              group.clear();
            }
          }
        });
    listener.accept(group);
  }

  @Override
  public void close() {
    attempt(socket::close);
  }

  private interface Step {
    void run() throws IOException;
  }

  private static void attempt(Step step) {
    try {
      step.run();
    } catch (IOException broken) {
      // Each new connection begins by telling all that still holds.
    }
  }
}
