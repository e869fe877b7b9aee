package dev.candor.agent.keeper;

import dev.candor.agent.loop.Loop;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Either end of the keeper's socket. A thread of its own writes, so a stuck peer holds up none. */
public final class Channel implements AutoCloseable {
  private final SocketChannel socket;
  private final Writer writer;
  private final Loop thread;

  public Channel(SocketChannel socket, Loop thread) {
    this.socket = socket;
    this.thread = thread;
    this.writer = new BufferedWriter(Channels.newWriter(socket, StandardCharsets.UTF_8));
  }

  /** A message that cannot be sent is dropped: the reader will find the connection broken. */
  public void send(Message message) {
    String line = message.line();
    thread.post(() -> attempt(() -> writer.append(line).append('\n')));
    thread.post(() -> attempt(writer::flush));
  }

  /** The peer reads what was sent, and then the end. */
  public void hangUp() {
    thread.post(() -> attempt(socket::shutdownOutput));
  }

  /** Blocks until the connection ends. */
  public void listen(Consumer<Message> listener) {
    BufferedReader reader = new BufferedReader(Channels.newReader(socket, StandardCharsets.UTF_8));
    attempt(
        () -> {
          for (String line = reader.readLine(); line != null; line = reader.readLine()) {
            Message.parse(line).ifPresent(listener);
          }
        });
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
