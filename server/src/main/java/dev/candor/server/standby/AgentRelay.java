package dev.candor.server.standby;

import dev.candor.model.protocol.AgentMessage;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.jspecify.annotations.Nullable;

/**
 * Joins an agent's socket to one at the leader. Each side is read only as fast as the other takes
 * it, and when either ends, so does the other.
 */
public final class AgentRelay {
  private static final long SEND_TIMEOUT_SECONDS = 60;

  private final Upstream way;
  private final CompletableFuture<WebSocket> leader = new CompletableFuture<>();
  private final CompletableFuture<Session> agent = new CompletableFuture<>();

  private AgentRelay(Upstream way) {
    this.way = way;
  }

  static AgentRelay dial(Upstream way, String authorization, String origin) {
    AgentRelay relay = new AgentRelay(way);
    try {
      way.http()
          .newWebSocketBuilder()
          .header("Authorization", authorization)
          .header(Upstream.FORWARDED, origin)
          .connectTimeout(Upstream.CONNECT_TIMEOUT)
          .buildAsync(
              URI.create(way.leader().toString().replaceFirst("^http", "ws") + AgentMessage.PATH),
              relay.new FromLeader())
          .thenAccept(relay.leader::complete)
          .get(2 * Upstream.CONNECT_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException | RejectedExecutionException failure) {
      relay.abort();
      throw way.noAnswer(failure);
    } catch (InterruptedException failure) {
      Thread.currentThread().interrupt();
      relay.abort();
      throw way.noAnswer(failure);
    }
    way.opened(relay);
    return relay;
  }

  /** The agent's own upgrade has succeeded. If it never does, the leader hangs up in time. */
  public void join(Session session) {
    agent.complete(session);
  }

  public void fromAgent(String text) {
    try {
      leader.get().sendText(text, true).get(SEND_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException _) {
      abort();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      abort();
    }
  }

  /** Only a goodbye means anything to the leader. */
  public void agentClosed(@Nullable String reason) {
    if (AgentMessage.GOODBYE.equals(reason)) {
      var _ =
          leader
              .thenCompose(socket -> socket.sendClose(WebSocket.NORMAL_CLOSURE, reason))
              .whenComplete((_, _) -> abort());
    } else {
      abort();
    }
  }

  void abort() {
    way.closed(this);
    var _ = leader.thenAccept(WebSocket::abort);
    var _ = agent.thenAccept(Session::disconnect);
  }

  private final class FromLeader implements WebSocket.Listener {
    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      String text = part.toString();
      Callback next = Callback.from(() -> from.request(1), _ -> abort());
      var _ = agent.thenAccept(session -> session.sendPartialText(text, last, next));
      return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
      way.closed(AgentRelay.this);
      var _ = agent.thenAccept(Session::close);
      return null;
    }

    @Override
    public void onError(WebSocket from, Throwable failure) {
      abort();
    }
  }
}
