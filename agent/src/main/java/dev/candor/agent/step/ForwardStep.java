package dev.candor.agent.step;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One connection to a port on which the task listens. */
final class ForwardStep extends Step {
  private static final int CONNECT_MILLIS = 10_000;

  private final TaskSteps task;
  private final int port;
  private final Socket socket = new Socket();
  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

  ForwardStep(StepChannel channel, TaskSteps task, int port) {
    super(channel);
    this.task = task;
    this.port = port;
  }

  @Override
  Frame run() {
    try {
      List<Listener> all = Listener.on(port);
      Optional<Listener> own = Listener.heldBy(all, onLoop(task.loop, task.host::processes));
      if (own.isEmpty()) {
        return Frame.endedBecause(
            all.isEmpty()
                ? "nothing in the task listens on port " + port
                : "a process outside the task listens on port %s of its node; have the task use another"
                    .formatted(port));
      }
      socket.setTcpNoDelay(true);
      socket.connect(new InetSocketAddress(own.get().address(), port), CONNECT_MILLIS);
      channel.send(Frame.of(Frame.Kind.STARTED, 0));
      return carry(socket.getInputStream(), socket.getOutputStream());
    } catch (IOException failure) {
      return Frame.endedBecause(
          Objects.requireNonNullElseGet(
              cutBy(),
              () -> "the connection to port %s failed: %s".formatted(port, failure.getMessage())));
    }
  }

  private Frame carry(InputStream from, OutputStream to) throws IOException {
    CompletableFuture<Void> feeding =
        thread(
            () -> {
              if (passInput(bytes -> succeeds(() -> to.write(bytes)))) {
                succeeds(socket::shutdownOutput);
              }
            });
    byte[] buffer = new byte[Frame.LARGEST_PIECE];
    for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
      channel.send(new Frame(Frame.Kind.STDOUT, Arrays.copyOf(buffer, count)));
    }
    channel.send(Frame.of(Frame.Kind.EOF));
    drained.complete(true);
    feeding.join();
    return Frame.of(Frame.Kind.ENDED, 0, null, null);
  }

  private interface Transfer {
    void run() throws IOException;
  }

  /** The reading side finds out why not. */
  private static boolean succeeds(Transfer transfer) {
    try {
      transfer.run();
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  @Override
  void onCut() {
    succeeds(socket::close);
  }

  /** What the task had sent is passed on first. Its death ends that. */
  @Override
  void taskEnded() {
    var _ = drained.thenRun(() -> cut(task.ending()));
  }
}
