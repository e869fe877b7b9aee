package dev.candor.server.agents;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Json;
import dev.candor.server.loop.AgentLink;
import dev.candor.server.output.OutputCopier;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.StatusCode;
import org.jspecify.annotations.Nullable;

/**
 * One agent's socket. It has a thread of its own to write, so a stuck agent holds up no other. Each
 * step has at most one piece in line here, so an order waits for no more than one piece of each.
 */
final class Connection implements AgentLink, OutputCopier.Source {
  private static final long SEND_TIMEOUT_SECONDS = 60;
  private static final long ANSWER_TIMEOUT_SECONDS = 20;

  /** No message means to close. */
  private record Outgoing(@Nullable ServerMessage message, CompletableFuture<Boolean> sent) {}

  private final Session socket;
  private final String token;
  private final Connections connections;
  private final BlockingQueue<Outgoing> outbox = new LinkedBlockingQueue<>();
  private final Map<Long, CompletableFuture<AgentMessage>> questions = new ConcurrentHashMap<>();
  private final Map<Integer, Consumer<StepMessage>> steps = new ConcurrentHashMap<>();
  private final AtomicLong lastQuestion = new AtomicLong();
  private final AtomicInteger lastStep = new AtomicInteger();
  private volatile @Nullable String node;
  private volatile String identity = "";
  private volatile boolean closing;
  private volatile boolean closed;

  Connection(Session socket, String token, Connections connections) {
    this.socket = socket;
    this.token = token;
    this.connections = connections;
  }

  void start() {
    connections.opened(this);
    Thread.ofVirtual().name("candor-agent-writer").start(this::write);
  }

  /** The id of the token that it was opened with. */
  String token() {
    return token;
  }

  /** The name in its hello. */
  @Nullable String node() {
    return node;
  }

  void greeted(String name, String secret) {
    identity = secret;
    node = name;
  }

  @Override
  public boolean isClosing() {
    return closing;
  }

  @Override
  public void send(ServerMessage message) {
    var _ = enqueue(message);
  }

  /** Completes once it has left, or never will. */
  CompletableFuture<Boolean> enqueue(ServerMessage message) {
    CompletableFuture<Boolean> sent = new CompletableFuture<>();
    if (!closing) {
      outbox.add(new Outgoing(message, sent));
    }
    if (closing) {
      sent.complete(false);
    }
    return sent;
  }

  @Override
  public void close() {
    closing = true;
    outbox.add(new Outgoing(null, new CompletableFuture<>()));
  }

  void refuse(String sentence) {
    send(new ServerMessage.Refused(sentence));
    close();
  }

  @Override
  public Optional<AgentMessage.Output> readOutput(
      AttemptId id, OutputStreamName stream, long offset, int limit) {
    return ask(number -> new ServerMessage.ReadOutput(number, id, stream, offset, limit))
        .join()
        .filter(AgentMessage.Output.class::isInstance)
        .map(AgentMessage.Output.class::cast);
  }

  /** Completes empty if no answer comes. */
  CompletableFuture<Optional<AgentMessage>> ask(LongFunction<ServerMessage> question) {
    long number = lastQuestion.incrementAndGet();
    CompletableFuture<AgentMessage> answer = new CompletableFuture<>();
    questions.put(number, answer);
    send(question.apply(number));
    if (closing) {
      answer.cancel(false);
    }
    return answer
        .orTimeout(ANSWER_TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .handle(
            (given, _) -> {
              questions.remove(number);
              return Optional.ofNullable(given);
            });
  }

  void answered(long request, AgentMessage message) {
    CompletableFuture<AgentMessage> answer = questions.get(request);
    if (answer != null) {
      answer.complete(message);
    }
  }

  /** Gives the step's number. The listener must not block. */
  int addStep(Consumer<StepMessage> listener) {
    int number = lastStep.incrementAndGet();
    steps.put(number, listener);
    if (closed) {
      endSteps();
    }
    return number;
  }

  /** Returns whether the agent may still have it. */
  boolean removeStep(int number) {
    return steps.remove(number) != null;
  }

  void received(StepTraffic traffic) {
    Consumer<StepMessage> listener =
        traffic.message() instanceof StepMessage.Ended
            ? steps.remove(traffic.step())
            : steps.get(traffic.step());
    if (listener != null) {
      listener.accept(traffic.message());
    }
  }

  private void endSteps() {
    StepMessage end =
        StepMessage.Ended.because(
            "the server lost its connection to node %s, which ends the step".formatted(node));
    steps.keySet().forEach(number -> received(new StepTraffic(number, end)));
  }

  private void write() {
    Outgoing next = null;
    try {
      // An order may have been waiting here since before a freeze.
      for (next = outbox.take();
          next.message() != null && connections.maySend();
          next = outbox.take()) {
        write(next.message());
        next.sent().complete(true);
      }
      socket.close(StatusCode.NORMAL, "", Callback.NOOP);
    } catch (ExecutionException | TimeoutException | InterruptedException _) {
      socket.disconnect(); // The agent dials again, and its hello makes up for what it missed.
    } finally {
      closing = true;
      closed = true;
      connections.closed(node, this);
      questions.values().forEach(answer -> answer.cancel(false));
      Stream.concat(Stream.ofNullable(next), outbox.stream())
          .forEach(left -> left.sent().complete(false));
      endSteps();
    }
  }

  private void write(ServerMessage message)
      throws ExecutionException, TimeoutException, InterruptedException {
    if (message instanceof ServerMessage.Welcome) {
      connections.welcomed(requireNonNull(node), identity, this);
    }
    Callback.Completable sent = new Callback.Completable();
    ByteBuffer binary = message instanceof StepTraffic traffic ? traffic.encode() : null;
    if (binary == null) {
      socket.sendText(Json.MAPPER.writeValueAsString(message), sent);
    } else {
      socket.sendBinary(binary, sent);
    }
    sent.get(SEND_TIMEOUT_SECONDS, TimeUnit.SECONDS);
  }
}
