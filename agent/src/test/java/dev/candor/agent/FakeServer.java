package dev.candor.agent;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.AgentMessage.Ended;
import dev.candor.model.protocol.AgentMessage.Hello;
import dev.candor.model.protocol.AgentMessage.Output;
import dev.candor.model.protocol.AgentMessage.Report;
import dev.candor.model.protocol.AgentMessage.Running;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.protocol.ServerMessage;
import dev.candor.model.protocol.ServerMessage.Orders;
import dev.candor.model.protocol.ServerMessage.ReadOutput;
import dev.candor.model.protocol.ServerMessage.Refused;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import dev.candor.model.protocol.ServerMessage.Welcome;
import dev.candor.model.protocol.StepTraffic;
import dev.candor.model.text.Json;
import io.javalin.Javalin;
import io.javalin.http.HttpResponseException;
import io.javalin.websocket.WsContext;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** The server's end of the protocol on a real socket. It does only what a test tells it to. */
final class FakeServer implements AutoCloseable {
  static final String TOKEN = "agent-secret";

  final List<Hello> hellos = new CopyOnWriteArrayList<>();
  final List<Running> running = new CopyOnWriteArrayList<>();
  final List<Ended> ended = new CopyOnWriteArrayList<>();
  final List<Integer> closeCodes = new CopyOnWriteArrayList<>();
  final AtomicInteger handshakes = new AtomicInteger();
  final AtomicInteger heartbeats = new AtomicInteger();
  volatile String cluster = "home";
  volatile long epoch = 5;

  /** If not 0, the answer to every handshake. */
  volatile int status;

  volatile long nodeTimeoutMillis = 60_000;
  volatile String fault;
  final Map<AttemptId, String> faultsAtEnds = new ConcurrentHashMap<>();
  volatile String refusal;
  volatile boolean silent;
  volatile boolean standsBy;
  volatile boolean commitsAtOnce;

  private final BlockingQueue<Output> outputs = new LinkedBlockingQueue<>();
  private final Javalin app;
  private WsContext agent;
  private long sequence;
  private long heard;

  FakeServer() {
    app =
        Javalin.create(
                config -> {
                  config.jetty.modifyWebSocketServletFactory(
                      factory -> factory.setMaxTextMessageSize(512 * 1024));
                  config.routes.wsBeforeUpgrade(
                      AgentMessage.PATH,
                      request ->
                          admit(
                              request.header("Authorization"),
                              request.header(AgentMessage.LEADER_ONLY)));
                  config.routes.ws(
                      AgentMessage.PATH,
                      socket -> {
                        socket.onMessage(message -> receive(message, message.message()));
                        socket.onClose(close -> closeCodes.add(close.status()));
                      });
                })
            .start("127.0.0.1", 0);
  }

  URI address() {
    return URI.create("http://127.0.0.1:" + app.port());
  }

  private void admit(String authorization, String leaderOnly) {
    handshakes.incrementAndGet();
    int answer = ("Bearer " + TOKEN).equals(authorization) ? status : 401;
    if (standsBy && Boolean.parseBoolean(leaderOnly)) {
      answer = 503;
    }
    if (answer != 0) {
      throw new HttpResponseException(answer, "no");
    }
  }

  private synchronized void receive(WsContext from, String text) {
    switch (Json.MAPPER.readValue(text, AgentMessage.class)) {
      case AgentMessage.Signalled _, StepTraffic _ ->
          throw new AssertionError("nobody asked for " + text);
      case Hello hello -> {
        agent = from;
        silent = false;
        heard = 0;
        send(refusal == null ? new Welcome(cluster, epoch, false) : new Refused(refusal));
        order(List.of(), List.of(), List.of());
        hellos.add(hello);
      }
      case Report report -> {
        fault = report.fault();
        heard = silent ? heard : report.stamp();
        running.addAll(report.running());
        if (report.fault() != null) {
          report.ended().forEach(end -> faultsAtEnds.put(end.id(), report.fault()));
        }
        ended.addAll(report.ended());
        if (report.running().isEmpty() && report.ended().isEmpty() && !silent) {
          order(List.of(), List.of(), List.of());
          heartbeats.incrementAndGet();
        } else if (commitsAtOnce) {
          order(List.of(), List.of(), report.ended().stream().map(Ended::id).toList());
        }
      }
      case Output output -> outputs.add(output);
    }
  }

  synchronized void send(ServerMessage message) {
    send(Json.MAPPER.writerFor(ServerMessage.class).writeValueAsString(message));
  }

  synchronized void send(String text) {
    agent.send(text);
  }

  synchronized void order(List<Launch> launch, List<StopOrder> stop, List<AttemptId> committed) {
    send(
        new Orders(
            cluster,
            epoch,
            ++sequence,
            50,
            nodeTimeoutMillis,
            heard,
            launch,
            stop,
            committed,
            Map.of(),
            List.of()));
  }

  AttemptId launch(Task task) {
    order(List.of(task.launch()), List.of(), List.of());
    return task.id;
  }

  Ended run(Task task) {
    return awaitEnd(launch(task));
  }

  void stop(AttemptId id, Termination termination, String message) {
    order(List.of(), List.of(new StopOrder(id, termination, message)), List.of());
  }

  void commit(AttemptId id) {
    order(List.of(), List.of(), List.of(id));
    settle();
  }

  /** Returns once the agent has handled all that was sent so far. */
  void settle() {
    read(new AttemptId(0, 0, 0, 0), OutputStreamName.STDOUT, 0, 0);
  }

  Ended awaitEnd(AttemptId id) {
    Eventually.holds("the end of " + id, () -> ended.stream().anyMatch(end -> end.id().equals(id)));
    return ended.stream().filter(end -> end.id().equals(id)).findFirst().orElseThrow();
  }

  void awaitHellos(int count) {
    Eventually.holds("hello number " + count, () -> hellos.size() >= count);
  }

  Output read(AttemptId id, OutputStreamName stream, long offset, int limit) {
    send(new ReadOutput(7, id, stream, offset, limit));
    Eventually.holds("output", () -> !outputs.isEmpty());
    return outputs.remove();
  }

  String text(AttemptId id, OutputStreamName stream) {
    return new String(
        Base64.getDecoder().decode(read(id, stream, 0, 100_000).base64()), StandardCharsets.UTF_8);
  }

  String stdout(AttemptId id) {
    return text(id, OutputStreamName.STDOUT);
  }

  /** Waits for the task's first line, by which it says that it is ready. */
  String awaitLine(AttemptId id) {
    Eventually.holds("a line from " + id, () -> stdout(id).contains("\n"));
    return stdout(id).lines().findFirst().orElseThrow();
  }

  /** Drops the connection, and lets no other in until the status is 0 again. */
  synchronized void goAway() {
    status = 503;
    agent.session.disconnect();
  }

  @Override
  public void close() {
    app.stop();
  }
}
