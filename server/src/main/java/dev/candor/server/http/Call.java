package dev.candor.server.http;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.Document;
import dev.candor.model.text.Json;
import dev.candor.model.time.ClockSteps;
import dev.candor.server.access.Caller;
import dev.candor.server.agents.AgentSocket;
import dev.candor.server.intake.Intake;
import dev.candor.server.loop.Unavailable;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.ObjectWriter;

/** One request to a route, and its answer. */
public final class Call {
  private final Route route;
  private final Context context;
  private final Query query;
  private final byte[] bytes;
  private final Intake.@Nullable Turn turn;
  private final @Nullable Inner inner;

  /** What a call from a page has, in place of the browser's request and its answer. */
  record Inner(String subject, Consumer<Object> reply) {}

  Call(
      Route route,
      Context context,
      Query query,
      byte[] bytes,
      Intake.@Nullable Turn turn,
      @Nullable Inner inner) {
    this.route = route;
    this.context = context;
    this.query = query;
    this.bytes = bytes;
    this.turn = turn;
    this.inner = inner;
  }

  public Context context() {
    return context;
  }

  /** The route's, and so GET for a HEAD. */
  public HandlerType method() {
    return route.method();
  }

  /** The part of the path that its route has in braces. */
  public String path(String name) {
    return inner == null ? context.pathParam(name) : inner.subject();
  }

  public Query query() {
    return query;
  }

  public Caller caller() {
    return requireNonNull(context.attribute(AgentSocket.CALLER));
  }

  /** The body as text, whatever its declared type. */
  public String body() {
    return Document.decode(bytes);
  }

  /** Whether nobody waits for the answer any more. */
  public boolean isAbandoned() {
    return ClientDisconnect.hasHappened(context);
  }

  /** Makes room for other requests, before this one waits for something slow. */
  public void stepAside() {
    if (turn != null) {
      turn.stepAside();
    }
  }

  public void reply(Object value) {
    reply(200, value);
  }

  public void reply(int status, Object answer) {
    Object value = clockWasSet() ? WallClockTimes.of(answer, query.steps()) : answer;
    if (inner != null) {
      inner.reply().accept(value);
      return;
    }
    byte[] json = Json.MAPPER.writeValueAsBytes(FirstClient.adapt(context, value));
    Runnable sending = () -> send(context, status, "application/json", json);
    // Only a read may still be put off.
    if (turn != null && method().equals(HandlerType.GET)) {
      turn.send(json.length, sending);
    } else {
      stepAside(); // The client may be slow to read.
      sending.run();
    }
  }

  /** For an answer too large to be held while it is sent. */
  public void stream(Supplier<Object> answer) {
    try (Spool spool = new Spool()) {
      requireNonNull(turn).send(write(answer.get(), spool), () -> spool.sendTo(context.res()));
    } catch (IOException | JacksonIOException failure) {
      throw new Unavailable("the server has no room for the answer in its temporary folder");
    }
  }

  private int write(Object value, Spool spool) throws IOException {
    ObjectWriter writer =
        clockWasSet() ? WallClockTimes.writer(value, query.steps()) : Json.MAPPER.writer();
    return spool.fill(
        writer,
        FirstClient.isAsking(context)
            ? FirstClient.adapt(context, writer.valueToTree(value))
            : value);
  }

  private boolean clockWasSet() {
    return !query.steps().equals(ClockSteps.NONE);
  }

  public static void send(Context context, int status, String mediaType, byte[] body) {
    HttpServletResponse response = context.res();
    response.setStatus(status);
    response.setContentType(mediaType);
    response.setContentLength(body.length);
    try {
      response.getOutputStream().write(body);
    } catch (IOException _) {
      // The client has gone, which is its right.
    }
  }

  /** Fails an answer that may have begun. */
  public static void breakOff(Context context, RuntimeException failure) {
    if (!context.res().isCommitted()) {
      context.res().resetBuffer();
      throw failure;
    }
    // Too late for a status. A broken connection at least cannot pass for the whole answer.
    ServletContextRequest.getServletContextRequest(context.req())
        .getServletChannel()
        .getEndPoint()
        .close();
  }
}
