package dev.candor.cli.warm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.candor.cli.Main;
import dev.candor.cli.command.Context;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The lines between a warm JVM and one launcher, on the two FIFOs that the launcher has made. Each
 * order is answered before the next; {@code relay} in launcher.sh is the other side.
 *
 * <pre>
 * other, no       Another JVM may run it; the launcher is to start its own. Not answered
 * yes             The answer lets the command begin
 * out text T      Write T, which has printf's escapes; likewise err
 * out bytes N     Write the N bytes that follow; likewise err
 * in              The answer is one read of stdin and a newline in base64, or empty if it failed
 * exit N          Not answered
 * </pre>
 */
final class Conversation implements AutoCloseable {
  /** A shell reads a byte at a time, so for more it is quicker to start a program. */
  private static final int LONGEST_TEXT = 2_048;

  private final Object identity;
  private final FileChannel down;
  private final BufferedReader up;
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

  Conversation(Path folder, Knock knock) throws IOException {
    Path downFifo = folder.resolve(knock.pid() + ".down");
    Path upFifo = folder.resolve(knock.pid() + ".up");
    // While they are also open both ways, opening does not wait for a launcher that has gone.
    try (FileChannel _ = FileChannel.open(downFifo, READ, WRITE);
        FileChannel _ = FileChannel.open(upFifo, READ, WRITE)) {
      identity = Files.getAttribute(downFifo, "fileKey");
      down = FileChannel.open(downFifo, WRITE);
      up = new BufferedReader(new FileReader(upFifo.toFile(), US_ASCII));
    } finally {
      Files.deleteIfExists(downFifo);
      Files.deleteIfExists(upFifo);
    }
  }

  /** That of the FIFO that the launcher reads. */
  Object identity() {
    return identity;
  }

  /**
   * Returns once the launcher has ended. If that is before its command has, so does the command.
   */
  void run(Caller caller) throws IOException {
    say("yes");
    if (up.readLine() == null) {
      return;
    }
    Thread command = Thread.ofPlatform().name("command").daemon().start(() -> execute(caller));
    try {
      for (String answer = up.readLine(); answer != null; answer = up.readLine()) {
        answers.add(answer);
      }
    } finally {
      command.interrupt();
    }
  }

  private void execute(Caller caller) {
    Knock knock = caller.knock();
    Context context =
        Context.of(
            new Stdin(knock.readsTerminal()),
            new Context.Destination(new Sink("out"), knock.outColumns()),
            new Context.Destination(new Sink("err"), knock.errColumns()),
            caller.env(),
            caller.folder());
    // Whatever ends this thread, the launcher must not wait on.
    try (FileChannel _ = down) {
      say("exit " + Main.run(context, caller.arguments().toArray(String[]::new)));
    } catch (IOException _) {
      // The launcher has gone.
    }
  }

  void say(String line) throws IOException {
    send(US_ASCII.encode(line + "\n"));
  }

  private void send(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      down.write(bytes);
    }
  }

  private String answer() throws IOException {
    try {
      return answers.take();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the launcher has gone");
    }
  }

  @Override
  public void close() throws IOException {
    try (BufferedReader _ = up) {
      down.close();
    }
  }

  private final class Sink extends OutputStream {
    private final String name;

    Sink(String name) {
      this.name = name;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      ByteBuffer piece = ByteBuffer.wrap(bytes, from, count);
      synchronized (Conversation.this) {
        if (count > LONGEST_TEXT) {
          say(name + " bytes " + count);
          send(piece);
        } else {
          say(name + " text " + escaped(piece));
        }
        answer();
      }
    }
  }

  private static String escaped(ByteBuffer bytes) {
    StringBuilder text = new StringBuilder();
    while (bytes.hasRemaining()) {
      int value = Byte.toUnsignedInt(bytes.get());
      if (value >= ' ' && value <= '~' && value != '\\') {
        text.append((char) value);
      } else {
        text.append("\\0").append(value >> 6).append((value >> 3) & 7).append(value & 7);
      }
    }
    return text.toString();
  }

  /** The launcher reads only when the command does, so a loop around it keeps its input. */
  private final class Stdin extends InputStream implements Context.Relayed {
    private final boolean terminal;
    private ByteBuffer unread = ByteBuffer.allocate(0);

    Stdin(boolean terminal) {
      this.terminal = terminal;
    }

    @Override
    public boolean isTerminal() {
      return terminal;
    }

    @Override
    public int read() throws IOException {
      return fill() ? Byte.toUnsignedInt(unread.get()) : -1;
    }

    @Override
    public int read(byte[] into, int from, int most) throws IOException {
      if (most > 0 && !fill()) {
        return -1;
      }
      int count = Math.min(most, unread.remaining());
      unread.get(into, from, count);
      return count;
    }

    private boolean fill() throws IOException {
      if (!unread.hasRemaining()) {
        byte[] piece;
        synchronized (Conversation.this) {
          say("in");
          piece = Base64.getDecoder().decode(answer());
        }
        if (piece.length == 0) {
          throw new IOException("it is a folder, or not open for reading");
        }
        unread = ByteBuffer.wrap(piece, 0, piece.length - 1);
      }
      return unread.hasRemaining();
    }
  }
}
