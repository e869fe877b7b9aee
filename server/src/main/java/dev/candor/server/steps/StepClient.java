package dev.candor.server.steps;

import static java.util.Objects.requireNonNull;

import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.StatusCode;
import org.jspecify.annotations.Nullable;

/** The socket of a step's client. One thread writes to it. */
final class StepClient {
  /** The step must end, for the cause in the message. */
  static final class Cut extends Exception {
    private static final long serialVersionUID = 1L;

    Cut(String message) {
      super(message, null, false, false);
    }

    String sentence() {
      return requireNonNull(getMessage());
    }
  }

  private final Session socket;
  private final BooleanSupplier permitted;
  private final AtomicLong silentBeats = new AtomicLong();
  private final CountDownLatch gone = new CountDownLatch(1);
  private volatile @Nullable String cutBy;
  private long lastBeat = System.nanoTime();
  private boolean writing;

  StepClient(Session socket, BooleanSupplier permitted) {
    this.socket = socket;
    this.permitted = permitted;
  }

  void heard() {
    silentBeats.set(0);
  }

  /** The first cause stands. */
  synchronized void cut(String cause) {
    cutBy = Objects.requireNonNullElse(cutBy, cause);
  }

  /** Throws if the step must end, and tells the client in good time that it has not. */
  void check() throws Cut, InterruptedException {
    if (System.nanoTime() - lastBeat >= StepMessage.HEARTBEAT.toNanos() && cutBy == null) {
      lastBeat = System.nanoTime();
      if (silentBeats.incrementAndGet() > StepMessage.PATIENCE.dividedBy(StepMessage.HEARTBEAT)) {
        cut("its client had been silent for " + Durations.format(StepMessage.PATIENCE.toMillis()));
      } else if (!permitted.getAsBoolean()) {
        cut("the token that opened the step is no longer good");
      } else if (!writing) {
        send(new StepMessage.Alive());
      }
    }
    String cause = cutBy;
    if (cause != null) {
      throw new Cut(cause);
    }
  }

  /** Returns once it has left, which takes as long as the client is slow to read. */
  void send(StepMessage message) throws Cut, InterruptedException {
    Callback.Completable sent = begin(message);
    writing = true;
    while (writing) {
      try {
        sent.get(1, TimeUnit.SECONDS);
        writing = false;
      } catch (TimeoutException _) {
        check();
      } catch (ExecutionException _) {
        throw new Cut("its client had gone");
      }
    }
  }

  private Callback.Completable begin(StepMessage message) {
    Callback.Completable sent = new Callback.Completable();
    if (message instanceof StepMessage.Bytes piece) {
      socket.sendBinary(piece.encode(0), sent);
    } else {
      socket.sendText(Json.MAPPER.writeValueAsString(message), sent);
    }
    return sent;
  }

  /**
   * The client closes once it has read this. Were the server first, input that is still on its way
   * would reset the connection, and take the end of the output with it.
   */
  void finish(StepMessage.Ended end) throws InterruptedException {
    var _ = begin(end);
    boolean awaitsClose = cutBy == null;
    while (socket.isOpen()
        && !gone.await(StepMessage.HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS)) {
      // A client that is slow to read still gives signs of life.
      if (!awaitsClose
          || silentBeats.incrementAndGet()
              > StepMessage.PATIENCE.dividedBy(StepMessage.HEARTBEAT)) {
        socket.close(StatusCode.NORMAL, "", Callback.NOOP);
        return;
      }
    }
  }

  void closed() {
    cut("its client had gone");
    gone.countDown();
  }
}
