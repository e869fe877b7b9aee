package dev.candor.faults;

import dev.candor.agent.link.Wire;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.server.loop.AgentHello;
import dev.candor.server.loop.AgentLink;
import dev.candor.server.loop.Command;
import dev.candor.server.loop.Commands;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Both ends of an agent's WebSocket. The server's end turns messages into commands. */
final class VirtualSocket implements Wire {
  private final World world;
  private final Host host;
  private final Program agent;
  private final Listener listener;
  private final UnaryOperator<AgentMessage> onSending;
  private final Network.Stream up;
  private final Network.Stream down;
  private final boolean alone;
  private boolean open;
  private boolean closed;
  private ServerEnd far;

  VirtualSocket(
      Stage stage,
      Host host,
      Program agent,
      Listener listener,
      VirtualServer server,
      UnaryOperator<AgentMessage> onSending) {
    this.world = stage.world();
    this.host = host;
    this.agent = agent;
    this.listener = listener;
    this.onSending = onSending;
    this.alone = stage.servers().size() == 1;
    up = stage.network().new Stream(host, server.host, this::reset);
    down = stage.network().new Stream(server.host, host, this::reset);
    up.send("a dial", () -> server.reach(this::upgrade, () -> hangUp("connection refused")));
  }

  private void upgrade(ServerProcess server) {
    if (far != null) {
      return;
    }
    if (!server.isServing()) {
      hangUp("status 503");
      return;
    }
    far = new ServerEnd(server);
    server.accepted(far);
    server.program.atDeath(() -> hangUp("connection reset"));
    toAgent("an upgrade", this::opened);
  }

  private void opened() {
    if (!open) {
      open = true;
      listener.opened();
    }
  }

  private void reset() {
    agent.run(() -> failed("connection reset"));
    if (far != null) {
      far.closing = true;
    }
  }

  private void hangUp(String cause) {
    toAgent("a close", () -> failed(cause));
  }

  private void failed(String cause) {
    if (!closed) {
      listener.failed(new Hangup(cause));
    }
  }

  private void toAgent(String what, Runnable step) {
    down.send(
        what,
        () ->
            agent.run(
                () -> {
                  if (!closed) {
                    step.run();
                  }
                }));
  }

  @Override
  public void flush() {
    while (open && !closed) {
      AgentMessage message = listener.next().map(onSending).orElse(null);
      if (message == null) {
        return;
      }
      up.send(
          message instanceof AgentMessage.Hello ? "a hello" : "a report",
          () -> far.server.program.run(() -> far.receive(message)));
    }
  }

  @Override
  public void abort() {
    closed = true;
  }

  @Override
  public CompletableFuture<?> sayGoodbye() {
    throw new UnsupportedOperationException("these agents are only ever killed");
  }

  private final class ServerEnd implements AgentLink {
    final ServerProcess server;
    boolean closing;
    private boolean greeted;
    private boolean shut;

    ServerEnd(ServerProcess server) {
      this.server = server;
    }

    @Override
    public boolean isClosing() {
      return closing;
    }

    void receive(AgentMessage message) {
      if (closing) {
        return;
      }
      if (message instanceof AgentMessage.Report report) {
        submit(Commands.report(this, host.name, report));
      } else if (message instanceof AgentMessage.Hello hello && !greeted) {
        greeted = true;
        AgentHello greeting =
            new AgentHello(
                hello.cluster(),
                host.name,
                hello.node(),
                hello.attempts(),
                false,
                hello.version(),
                new AgentHello.Way(false, null, alone));
        submit(Commands.hello(this, greeting));
      }
    }

    private void submit(Command<Boolean> command) {
      server.submit(
          command,
          (heard, failure) -> {
            if (failure != null || !heard) {
              close();
            }
          });
    }

    @Override
    public void send(ServerMessage message) {
      if (!closing) {
        server.program.post(() -> write(message));
      }
    }

    private void write(ServerMessage message) {
      if (!server.maySend()) {
        shut();
      }
      if (shut) {
        return;
      }
      toAgent("an order", () -> hear(message));
      if (message instanceof ServerMessage.Orders orders && !isEmpty(orders)) {
        server.reach(Traps.Point.SENT_AN_ORDER);
      }
    }

    private void hear(ServerMessage message) {
      if (message instanceof ServerMessage.Welcome) {
        world.note(host.name, "is welcomed by %s", server.host);
      }
      listener.received(message);
    }

    @Override
    public void close() {
      closing = true;
      server.program.post(this::shut);
    }

    private void shut() {
      closing = true;
      if (!shut) {
        shut = true;
        hangUp("the connection was closed");
      }
    }
  }

  private static boolean isEmpty(ServerMessage.Orders orders) {
    return orders.launch().isEmpty() && orders.stop().isEmpty() && orders.committed().isEmpty();
  }

  /** With no stack trace, which would be most of a dial's cost. */
  private static final class Hangup extends Exception {
    private static final long serialVersionUID = 1L;

    Hangup(String cause) {
      super(cause, null, false, false);
    }
  }
}
