package dev.candor.server.agents;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.text.Json;
import dev.candor.server.loop.AgentLink;
import dev.candor.server.output.OutputCopier;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.StatusCode;
import org.jspecify.annotations.Nullable;

/** One agent's socket. It has a thread of its own to write, so a stuck agent holds up no other. */
final class Connection implements AgentLink, OutputCopier.Source {
  private static final long SEND_TIMEOUT_SECONDS = 60;
  private static final long ANSWER_TIMEOUT_SECONDS = 20;

  private final Session socket;
  private final String token;
  private final Connections connections;

  /** An empty entry means to close. */
  private final BlockingQueue<Optional<ServerMessage>> outbox = new LinkedBlockingQueue<>();

  private final Map<Long, CompletableFuture<AgentMessage.Output>> questions =
      new ConcurrentHashMap<>();
  private final AtomicLong lastQuestion = new AtomicLong();
  private volatile @Nullable String node;
  private volatile boolean closing;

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

  void greeted(String name) {
    node = name;
  }

  @Override
  public boolean isClosing() {
    return closing;
  }

  @Override
  public void send(ServerMessage message) {
    if (!closing) {
      outbox.add(Optional.of(message));
    }
  }

  @Override
  public void close() {
    closing = true;
    outbox.add(Optional.empty());
  }

  void refuse(String sentence) {
    send(new ServerMessage.Refused(sentence));
    close();
  }

  @Override
  public Optional<AgentMessage.Output> readOutput(
      AttemptId id, OutputStreamName stream, long offset, int limit) {
    long number = lastQuestion.incrementAndGet();
    CompletableFuture<AgentMessage.Output> answer = new CompletableFuture<>();
    questions.put(number, answer);
    try {
      if (closing) {
        return Optional.empty();
      }
      send(new ServerMessage.ReadOutput(number, id, stream, offset, limit));
      return Optional.of(answer.get(ANSWER_TIMEOUT_SECONDS, TimeUnit.SECONDS));
    } catch (ExecutionException | TimeoutException _) {
      return Optional.empty();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    } finally {
      questions.remove(number);
    }
  }

  void answered(AgentMessage.Output output) {
    CompletableFuture<AgentMessage.Output> answer = questions.get(output.request());
    if (answer != null) {
      answer.complete(output);
    }
  }

  private void write() {
    try {
      // An order may have been waiting here since before a freeze.
      for (Optional<ServerMessage> next = outbox.take();
          next.isPresent() && connections.maySend();
          next = outbox.take()) {
        if (next.get() instanceof ServerMessage.Welcome) {
          connections.welcomed(requireNonNull(node), this);
        }
        Callback.Completable sent = new Callback.Completable();
        socket.sendText(Json.MAPPER.writeValueAsString(next.get()), sent);
        sent.get(SEND_TIMEOUT_SECONDS, TimeUnit.SECONDS);
      }
      socket.close(StatusCode.NORMAL, "", Callback.NOOP);
    } catch (ExecutionException | TimeoutException | InterruptedException _) {
      socket.disconnect(); // The agent dials again, and its hello makes up for what it missed.
    } finally {
      closing = true;
      connections.closed(node, this);
      questions.values().forEach(answer -> answer.completeExceptionally(new IOException("closed")));
    }
  }
}
