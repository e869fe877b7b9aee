package dev.candor.server.agents;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.Role;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.server.access.Tokens;
import dev.candor.server.loop.AgentHello;
import dev.candor.server.loop.Command;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.output.OutputCopier;
import dev.candor.server.relay.Endpoint;
import io.javalin.websocket.WsContext;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Turns what agents say into commands. A broken connection means nothing, since only silence makes
 * a node lost; an agent that is shut down says goodbye.
 */
public final class AgentSocket implements Endpoint {
  /** The attribute under which the upgrade leaves its {@link Caller}. */
  public static final String CALLER = "caller";

  /** The same for the address of an agent that a standby relays. */
  public static final String ORIGIN = "origin";

  static final String REVOKED = "this agent's token was revoked; give it a new one";

  private static final String CONNECTION = "connection";
  private static final Pattern LOOPBACK = Pattern.compile("127\\..*|\\[?[0:]+1]?");
  private static final long LARGEST_MESSAGE = 64L << 20;
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(60);

  private final DecisionLoop loop;
  private final Tokens tokens;
  private final Connections connections;
  private final OutputCopier copier;
  private final boolean soleServer;

  /** A sole server has a store that no other can use. */
  public AgentSocket(
      DecisionLoop loop,
      Tokens tokens,
      Connections connections,
      OutputCopier copier,
      boolean soleServer) {
    this.soleServer = soleServer;
    this.loop = loop;
    this.tokens = tokens;
    this.connections = connections;
    this.copier = copier;
  }

  @Override
  public void prepare(WsContext context) {
    context.session.setIdleTimeout(IDLE_TIMEOUT);
    if (mayRunAgents(caller(context))) {
      context.session.setMaxTextMessageSize(LARGEST_MESSAGE);
    }
  }

  @Override
  public void opened(WsContext context) {
    Caller caller = caller(context);
    Connection connection = new Connection(context.session, caller.token(), connections);
    context.attribute(CONNECTION, connection);
    connection.start();
    // A revocation since the upgrade found no connection to close.
    if (!tokens.exists(caller.token())) {
      connection.refuse(REVOKED);
    }
  }

  @Override
  public void closed(WsContext context, @Nullable String reason) {
    Connection connection = connection(context);
    String node = connection.node();
    if (node != null && !connection.isClosing() && AgentMessage.GOODBYE.equals(reason)) {
      closeUnlessHeard(connection, loop.submit(Commands.goodbye(connection, node)));
    }
    connection.close();
  }

  @Override
  public void text(WsContext context, String message) {
    receive(context, () -> AgentMessages.parse(message));
  }

  @Override
  public void binary(WsContext context, ByteBuffer message) {
    receive(context, () -> StepTraffic.decode(message));
  }

  private void receive(WsContext context, Supplier<AgentMessage> message) {
    Connection connection = connection(context);
    Caller caller = caller(context);
    if (connection.isClosing()) {
      return;
    }
    if (!mayRunAgents(caller)) {
      connection.refuse(
          "a %s token cannot run an agent; make one with: candor token create --user NAME --role agent"
              .formatted(caller.role().code()));
      return;
    }
    try {
      dispatch(context, connection, message.get());
    } catch (JacksonException | IllegalArgumentException fault) {
      connection.refuse(
          "the server cannot use a message of this agent (%s); run the same version on both"
              .formatted(AgentMessages.cause(fault)));
    }
  }

  private void dispatch(WsContext context, Connection connection, AgentMessage message) {
    String node = connection.node();
    switch (message) {
      case AgentMessage.Hello hello -> {
        if (node != null && !node.equals(hello.node().name())) {
          throw new IllegalArgumentException("a connection may serve only one node");
        }
        if (node == null) {
          connection.greeted(hello.node().name(), hello.identity());
          closeUnlessHeard(
              connection, loop.submit(Commands.hello(connection, greeting(context, hello))));
        }
      }
      case AgentMessage.Report report -> {
        if (node == null) {
          throw new IllegalArgumentException("the first message must be a hello");
        }
        report(connection, node, report);
      }
      case AgentMessage.Output output -> connection.answered(output.request(), output);
      case AgentMessage.Signalled done -> connection.answered(done.request(), done);
      case StepTraffic traffic -> connection.received(traffic);
    }
  }

  /**
   * A result is confirmed only once its output is in the store. Until then the agent prunes none of
   * it, puts off its own end, and repeats the result to every new server.
   */
  private void report(Connection connection, String node, AgentMessage.Report report) {
    List<AttemptId> wrote =
        report.ended().stream()
            .filter(ended -> !ended.silent())
            .map(AgentMessage.Ended::id)
            .toList();
    // First, so that whoever learns of an end finds the copier busy with it.
    CompletableFuture<?> copied = wrote.isEmpty() ? null : copier.copy(connection, node, wrote);
    Command<Boolean> heard = Commands.report(connection, node, report);
    boolean routine = report.ended().isEmpty() && report.fault() == null;
    closeUnlessHeard(connection, routine ? loop.submitSoon(heard) : loop.submit(heard));
    if (copied != null) {
      // A submit may wait, which the thread that stores the copies must not.
      closeUnlessHeard(
          connection,
          copied.thenComposeAsync(
              _ -> loop.submitSoon(Commands.copied(connection, node, wrote)),
              Thread::startVirtualThread));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // This is where the reply's failure is handled.
  private static void closeUnlessHeard(Connection connection, CompletableFuture<Boolean> reply) {
    reply.whenComplete(
        (heard, failure) -> {
          if (failure != null || !heard) {
            connection.close();
          }
        });
  }

  private AgentHello greeting(WsContext context, AgentMessage.Hello hello) {
    NodeSpec node = hello.node();
    AgentHello.Way way = new AgentHello.Way(false, null, false);
    if (context.session.getRemoteSocketAddress() instanceof InetSocketAddress peer
        && context.session.getLocalSocketAddress() instanceof InetSocketAddress own) {
      String origin = context.attribute(ORIGIN);
      boolean fromHere = peer.getAddress().isLoopbackAddress();
      // An agent on a standby's own machine is where that standby is.
      boolean elsewhere = origin != null && !LOOPBACK.matcher(origin).matches();
      way =
          new AgentHello.Way(
              node.address().isEmpty() && fromHere && !elsewhere,
              fromHere ? null : own.getAddress().getHostAddress(),
              soleServer && origin == null && isDirect(context, own));
      if (node.address().isEmpty()) {
        node =
            node.withAddress(
                elsewhere ? requireNonNull(origin) : peer.getAddress().getHostAddress());
      }
    }
    return new AgentHello(
        hello.cluster(),
        Secrets.hash(hello.identity()),
        node,
        hello.attempts(),
        caller(context).isAdmin(),
        hello.version(),
        way);
  }

  /** A tunnel or a proxy that has died refuses connections to a server that lives. */
  private static boolean isDirect(WsContext context, InetSocketAddress own) {
    return Objects.toString(context.header("Host"), "").endsWith(":" + own.getPort())
        && context.header("X-Forwarded-For") == null
        && context.header("Forwarded") == null;
  }

  private static boolean mayRunAgents(Caller caller) {
    return (caller.isAdmin() || caller.role() == Role.AGENT)
        && (caller.held() == null || caller.held().expiresAt() == null);
  }

  private static Caller caller(WsContext context) {
    return requireNonNull(context.attribute(CALLER));
  }

  private static Connection connection(WsContext context) {
    return requireNonNull(context.attribute(CONNECTION));
  }
}
