package dev.candor.server.steps;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.step.StepLine;
import dev.candor.model.step.StepMessage;
import dev.candor.model.step.StepView;
import dev.candor.scheduler.Refusal;
import dev.candor.server.access.Secrets;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.JobCommands;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.Write;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One step, from its client's connection to its end. Neither side may have more than a window on
 * its way, so a slow reader holds up nobody else and takes little memory.
 */
final class ClientStep {
  /** Each signal or resize costs its node a little, so they come no faster than this. */
  private static final Duration BETWEEN_CONTROLS = Duration.ofMillis(5);

  private final String id = Secrets.randomHex(8);
  private final StepSocket server;
  private final StepSocket.Permit permit;
  private final StepClient client;

  /** From the agent. A sign of life only wakes the thread. */
  private final BlockingQueue<StepMessage> news = new LinkedBlockingQueue<>();

  private final AtomicInteger inputCredit = new AtomicInteger();
  private final AtomicInteger outputCredit = new AtomicInteger(StepMessage.WINDOW);
  private final CompletableFuture<StepLine> line = new CompletableFuture<>();
  private volatile StepMessage.@Nullable Open open;
  private volatile boolean started;
  private boolean hasEndedInput;
  private @Nullable StepView recorded;

  ClientStep(StepSocket server, StepSocket.Permit permit, StepClient client) {
    this.server = server;
    this.permit = permit;
    this.client = client;
  }

  String id() {
    return id;
  }

  String user() {
    return permit.caller().user();
  }

  long job() {
    return permit.job().id();
  }

  boolean isMain() {
    StepMessage.Open request = open;
    return request != null && request.kind() == StepMessage.Kind.MAIN;
  }

  void wake() {
    if (news.isEmpty()) {
      news.add(new StepMessage.Alive());
    }
  }

  void clientClosed() {
    client.closed();
    wake();
  }

  private void cut(String cause) {
    client.cut(cause);
    wake();
  }

  /** On the socket's thread, which waits while the agent's connection is busy. */
  void fromClient(Supplier<StepMessage> reading) {
    client.heard();
    try {
      StepMessage message = reading.get();
      if (message instanceof StepMessage.Open first && open == null) {
        open = first;
        wake();
      } else if (!(message instanceof StepMessage.Alive)) {
        pass(message);
      }
    } catch (IllegalArgumentException fault) {
      cut("the client broke the protocol: " + fault.getMessage());
    }
  }

  private void pass(StepMessage message) {
    if (!started || message instanceof StepMessage.Open) {
      throw new IllegalArgumentException("it sends open once, and the rest after started");
    }
    if (!(message instanceof StepMessage.Bytes piece)) {
      LockSupport.parkNanos(
          message instanceof StepMessage.Eof && !hasEndedInput ? 0 : BETWEEN_CONTROLS.toNanos());
      hasEndedInput |= message instanceof StepMessage.Eof;
    } else if (piece.stream() != StepMessage.Bytes.STDIN
        || inputCredit.addAndGet(-piece.cost()) < 0) {
      throw new IllegalArgumentException("it sends only stream 0, and no more than its credit");
    }
    line.join().send(message);
  }

  /** On the agent's thread, which must never wait. */
  private void fromAgent(StepMessage message) {
    if (message instanceof StepMessage.Bytes piece && outputCredit.addAndGet(-piece.cost()) < 0) {
      cut("its node sent more than it had credit for");
    } else {
      news.add(message);
    }
  }

  void run() {
    try {
      StepMessage.Ended end;
      try {
        end = serve();
      } catch (StepClient.Cut cut) {
        end = StepMessage.Ended.because(cut.sentence());
      } catch (Refusal refusal) {
        end = StepMessage.Ended.because(permit.caller().naming().words(refusal.explanation()));
      } catch (Unavailable unavailable) {
        end = StepMessage.Ended.because(requireNonNull(unavailable.getMessage()));
      }
      hangUp(Objects.requireNonNullElse(end.message(), "it has ended"));
      if (recorded != null) {
        // The client has its answer whether or not this is stored, but finds it in the history if
        // it is.
        server
            .loop()
            .submit(
                Commands.write(
                    new Write.StepSaved(job(), recorded.ended(server.clock().instant(), end))))
            .exceptionally(_ -> null)
            .join();
      }
      server.steps().remove(this);
      client.finish(end);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      hangUp("the server had an internal error");
      server.steps().remove(this);
    }
  }

  private void hangUp(String cause) {
    var _ = line.thenAccept(own -> own.close(cause));
  }

  private StepMessage.Ended serve() throws StepClient.Cut, InterruptedException {
    Optional<String> noRoom = server.steps().add(this);
    if (noRoom.isPresent()) {
      throw new StepClient.Cut(noRoom.get());
    }
    while (open == null) {
      var _ = await();
    }
    StepMessage.Open request = open;
    JobCommands.StepTarget target = awaitTarget(request);
    record(request, target.attempt());
    line.complete(
        target.isPod()
            ? server
                .loop()
                .orchestrator()
                .orElseThrow()
                .openStep(id(), target.launch().id(), request, this::fromAgent)
            : server
                .connections()
                .openStep(id(), target, request, this::fromAgent)
                .orElseThrow(
                    () ->
                        new StepClient.Cut(
                            "node %s is not connected; try again when it is back"
                                .formatted(target.attempt().node()))));
    return carry(target.attempt());
  }

  private StepMessage await() throws StepClient.Cut, InterruptedException {
    while (true) {
      StepMessage message = news.poll(1, TimeUnit.SECONDS);
      client.check();
      if (message != null) {
        return message;
      }
    }
  }

  private JobCommands.StepTarget awaitTarget(StepMessage.Open request)
      throws StepClient.Cut, InterruptedException {

    if (request.kind() == StepMessage.Kind.MAIN && !permit.job().spec().options().interactive()) {
      throw new StepClient.Cut("it is not interactive, so it has no main step");
    }
    while (true) {
      Optional<JobCommands.StepTarget> target =
          server.loop().ask(JobCommands.stepTarget(job(), permit.task()));
      if (target.isPresent()) {
        return target.get();
      }
      JobStatus status =
          server
              .loop()
              .ask(Commands.read(inspector -> inspector.status(job())))
              .orElseThrow(() -> new StepClient.Cut("it has ended"));
      Wait wait = status.waiting();
      if (!request.kind().waitsForStart()) {
        throw new StepClient.Cut(
            (permit.task() == null ? "it" : "task " + permit.task())
                + " is not running"
                + (wait == null || status.tasks().running() > 0
                    ? ""
                    : "; it waits (%s): %s"
                        .formatted(
                            wait.reason().code(),
                            permit.caller().naming().words(wait.explanation()))));
      }
      var _ = await();
    }
  }

  /** Nothing begins before its use is on record. */
  private void record(StepMessage.Open request, Attempt attempt) {
    StepView step =
        new StepView(
            id,
            attempt.id().task(),
            attempt.id().number(),
            attempt.node(),
            user(),
            request.kind(),
            request.command().isEmpty() ? null : request.command(),
            request.terminal() != null,
            request.port() == 0 ? null : request.port(),
            server.clock().instant(),
            null,
            null,
            null,
            null);
    server.loop().ask(Commands.write(new Write.StepSaved(job(), step)));
    recorded = step;
  }

  private StepMessage.Ended carry(Attempt attempt) throws StepClient.Cut, InterruptedException {
    int owed = 0;
    while (true) {
      StepMessage message = await();
      switch (message) {
        case StepMessage.Ended end -> {
          return end;
        }
        case StepMessage.Started start -> {
          inputCredit.set(StepMessage.WINDOW);
          started = true;
          client.send(
              new StepMessage.Started(
                  attempt.id().task(), attempt.id().number(), attempt.node(), start.offset()));
        }
        case StepMessage.Credit(int bytes) -> {
          inputCredit.addAndGet(bytes);
          client.send(message);
        }
        case StepMessage.Bytes piece -> {
          client.send(piece);
          owed += piece.cost();
          if (owed >= StepMessage.CREDIT_STEP) {
            outputCredit.addAndGet(owed);
            line.join().send(new StepMessage.Credit(owed));
            owed = 0;
          }
        }
        case StepMessage.Eof _ -> client.send(message);
        case StepMessage.Alive _,
            StepMessage.Open _,
            StepMessage.Signal _,
            StepMessage.Resize _ -> {}
      }
    }
  }
}
