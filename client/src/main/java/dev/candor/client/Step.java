package dev.candor.client;

import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A command or a connection inside a running task. One thread reads it, while any may write.
 *
 * {@snippet :
 * try (Step step = candor.step(job, null)) {
 *   step.send(StepMessage.Open.exec(List.of("nvidia-smi")));
 *   for (var next = step.receive(); !(next instanceof StepMessage.Ended); next = step.receive()) {
 *     if (next instanceof StepMessage.Bytes output) {
 *       System.out.write(output.bytes());
 *     }
 *   }
 * }
 * }
 */
public final class Step implements AutoCloseable {
  private final URI server;
  private final CompletableFuture<WebSocket> socket = new CompletableFuture<>();

  /**
   * An empty entry is the end of the connection. It holds one at a time, so a slow reader slows the
   * step.
   */
  private final BlockingQueue<Optional<StepMessage>> received = new LinkedBlockingQueue<>();

  private final Semaphore credit = new Semaphore(0);
  private final ReentrantLock sending = new ReentrantLock();
  private final CountDownLatch over = new CountDownLatch(1);
  private final AtomicInteger silentSeconds = new AtomicInteger();

  private Step(URI server) {
    this.server = server;
  }

  static Step connect(URI server, WebSocket.Builder builder, URI address)
      throws ExecutionException, InterruptedException {
    Step step = new Step(server);
    step.socket.complete(builder.buildAsync(address, step.new Receiver()).get());
    Thread.ofVirtual().name("candor-step").start(step::beat);
    return step;
  }

  /**
   * Waits for the next message: {@code Started}, then {@code Bytes} and {@code Eof}, and last
   * {@code Ended}, which may also come first.
   *
   * @throws UnreachableException if the connection is lost
   */
  public StepMessage receive() throws InterruptedException {
    // Counted, so that a pause of this process does not pass for the server's.
    for (silentSeconds.set(0);
        silentSeconds.getAndIncrement() < StepMessage.PATIENCE.toSeconds(); ) {
      Optional<StepMessage> next = received.poll(1, TimeUnit.SECONDS);
      if (next != null) {
        StepMessage message = next.orElseThrow(() -> lost("the connection broke"));
        socket.join().request(1);
        return message;
      }
    }
    throw lost("it has been silent for " + Durations.format(StepMessage.PATIENCE.toMillis()));
  }

  private UnreachableException lost(String cause) {
    close();
    return new UnreachableException(server, new EOFException(cause));
  }

  /** Sends input, once the step has started and as fast as it takes it. False if it is over. */
  public boolean write(byte[] bytes, int offset, int length) throws InterruptedException {
    for (int at = offset; at < offset + length; at += StepMessage.Bytes.LARGEST) {
      var piece =
          new StepMessage.Bytes(
              StepMessage.Bytes.STDIN,
              Arrays.copyOfRange(
                  bytes, at, Math.min(offset + length, at + StepMessage.Bytes.LARGEST)));
      while (!credit.tryAcquire(piece.cost(), 100, TimeUnit.MILLISECONDS)) {
        if (over.getCount() == 0) {
          return false;
        }
      }
      transmit(open -> open.sendBinary(piece.encode(0), true));
    }
    return over.getCount() > 0;
  }

  /**
   * Sends {@code Open} first, and later {@code Eof}, {@code Signal} or {@code Resize}. A failure
   * shows in {@link #receive}.
   */
  public void send(StepMessage message) {
    transmit(open -> open.sendText(Json.MAPPER.writeValueAsString(message), true));
  }

  private void transmit(Function<WebSocket, CompletableFuture<WebSocket>> how) {
    sending.lock();
    try {
      if (over.getCount() > 0) {
        how.apply(socket.join()).exceptionally(_ -> null).join();
      }
    } finally {
      sending.unlock();
    }
  }

  private void beat() {
    try {
      while (!over.await(StepMessage.HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS)) {
        send(new StepMessage.Alive());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Hangs the step up, unless it has ended. */
  @Override
  public void close() {
    over.countDown();
    socket.join().abort();
    received.add(Optional.empty());
  }

  private final class Receiver implements WebSocket.Listener {
    private final StringBuilder text = new StringBuilder();
    private final ByteArrayOutputStream pieces = new ByteArrayOutputStream();

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      text.append(part);
      if (!last) {
        from.request(1);
        return null;
      }
      StepMessage message = Json.MAPPER.readValue(text.toString(), StepMessage.class);
      text.setLength(0);
      silentSeconds.set(0);
      if (message instanceof StepMessage.Started) {
        credit.release(StepMessage.WINDOW);
      } else if (message instanceof StepMessage.Credit(int bytes)) {
        credit.release(bytes);
      }
      if (message instanceof StepMessage.Credit || message instanceof StepMessage.Alive) {
        from.request(1);
      } else {
        received.add(Optional.of(message));
      }
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onBinary(WebSocket from, ByteBuffer part, boolean last) {
      byte[] bytes = new byte[part.remaining()];
      part.get(bytes);
      pieces.writeBytes(bytes);
      if (last) {
        received.add(Optional.of(StepMessage.Bytes.decode(ByteBuffer.wrap(pieces.toByteArray()))));
        pieces.reset();
      } else {
        from.request(1);
      }
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
      onError(from, new EOFException());
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable failure) {
      over.countDown();
      received.add(Optional.empty());
    }
  }
}
