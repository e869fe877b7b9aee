package dev.candor.cli.steps;

import dev.candor.cli.command.Context;
import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.client.Step;
import dev.candor.model.step.StepMessage;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Gives each local connection a step of its own. */
final class Tunnels {
  /** A browser opens several connections at once, and each would get the same sentence. */
  private static final Duration QUIET = Duration.ofSeconds(5);

  private final Context context;
  private final CandorClient client;
  private final String job;
  private final Set<Thread> open = ConcurrentHashMap.newKeySet();

  /** Once one has been chosen, all connections go to it. */
  private volatile @Nullable Integer task;

  private String lastComplaint = "";
  private long complainedAt;

  Tunnels(Context context, CandorClient client, String job, @Nullable Integer task) {
    this.context = context;
    this.client = client;
    this.job = job;
    this.task = task;
  }

  /** Until the door is closed. */
  void serve(ServerSocket door, int port) {
    while (!door.isClosed()) {
      try {
        Socket socket = door.accept();
        Thread thread = Thread.ofVirtual().unstarted(() -> carry(socket, port));
        open.add(thread);
        thread.start();
      } catch (IOException closedOrOutOfDescriptors) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      }
    }
  }

  /** What the task sent before its end is still delivered. */
  void awaitIdle() throws InterruptedException {
    for (Thread thread : open) {
      thread.join();
    }
  }

  private void carry(Socket socket, int port) {
    try (socket) {
      // Unless all goes well it is reset, so that a part cannot pass for the whole.
      socket.setSoLinger(true, 0);
      socket.setTcpNoDelay(true);
      carryInStep(socket, port);
    } catch (IOException _) {
      // The local program has hung up, which is its right.
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      open.remove(Thread.currentThread());
    }
  }

  private void carryInStep(Socket socket, int port) throws IOException, InterruptedException {
    try (Step step = client.step(job, task)) {
      step.send(StepMessage.Open.forward(port));
      StepMessage message = step.receive();
      for (; !(message instanceof StepMessage.Ended); message = step.receive()) {
        if (message instanceof StepMessage.Started start) {
          task = start.task();
          Thread.ofVirtual().start(() -> feed(socket, step));
        } else if (message instanceof StepMessage.Bytes piece) {
          socket.getOutputStream().write(piece.bytes());
        } else {
          socket.setSoLinger(false, 0);
          socket.shutdownOutput();
        }
      }
      Optional.ofNullable(((StepMessage.Ended) message).message())
          .ifPresent(cause -> complain("job " + job + ": " + cause));
    } catch (ClientException fault) {
      if (!socket.isClosed()) {
        complain(fault.getMessage());
      }
    }
  }

  private static void feed(Socket socket, Step step) {
    byte[] buffer = new byte[StepMessage.Bytes.LARGEST];
    try {
      InputStream input = socket.getInputStream();
      for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
        if (!step.write(buffer, 0, count)) {
          return;
        }
      }
      step.send(new StepMessage.Eof());
    } catch (IOException | InterruptedException _) {
      close(socket);
      step.close();
    }
  }

  private synchronized void complain(String sentence) {
    if (!sentence.equals(lastComplaint) || System.nanoTime() - complainedAt > QUIET.toNanos()) {
      context.complain(sentence);
      lastComplaint = sentence;
      complainedAt = System.nanoTime();
    }
  }

  static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException _) {
      // The descriptor is free all the same.
    }
  }
}
