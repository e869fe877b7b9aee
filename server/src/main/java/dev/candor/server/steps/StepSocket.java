package dev.candor.server.steps;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.Job;
import dev.candor.model.step.StepMessage;
import dev.candor.server.access.Caller;
import dev.candor.server.agents.Connections;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.relay.Endpoint;
import io.javalin.websocket.WsContext;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves the WebSockets of steps' clients. Whoever upgrades one has checked the caller's rights.
 */
public record StepSocket(
    DecisionLoop loop, Connections connections, OpenSteps steps, InstantSource clock)
    implements Endpoint {
  public static final String PATH = "/v1/jobs/{id}/steps";

  /** The attribute under which the upgrade leaves its {@link Permit}. */
  public static final String PERMIT = "permit";

  private static final String STEP = "step";
  private static final int LARGEST_TEXT = 256 << 10;

  /**
   * Leave to open one step.
   *
   * @param task null for the first that runs
   * @param holds whether the caller's token is still good
   */
  public record Permit(Caller caller, Job job, @Nullable Integer task, BooleanSupplier holds) {}

  /** Also for a connection that is only passed on. */
  public static void limit(WsContext context) {
    context.session.setIdleTimeout(
        StepMessage.PATIENCE.plus(StepMessage.HEARTBEAT.multipliedBy(2)));
    context.session.setMaxTextMessageSize(LARGEST_TEXT);
  }

  @Override
  public void prepare(WsContext context) {
    limit(context);
  }

  @Override
  public void opened(WsContext context) {
    Permit permit = requireNonNull(context.attribute(PERMIT));
    ClientStep step = new ClientStep(this, permit, new StepClient(context.session, permit.holds()));
    context.attribute(STEP, step);
    Thread.ofVirtual().name("candor-step").start(step::run);
  }

  @Override
  public void text(WsContext context, String message) {
    step(context).fromClient(() -> StepMessages.parse(message));
  }

  @Override
  public void binary(WsContext context, ByteBuffer message) {
    step(context).fromClient(() -> StepMessage.Bytes.decode(message));
  }

  @Override
  public void closed(WsContext context, @Nullable String reason) {
    step(context).clientClosed();
  }

  private static ClientStep step(WsContext context) {
    return requireNonNull(context.attribute(STEP));
  }
}
