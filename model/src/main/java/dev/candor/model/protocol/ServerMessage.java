package dev.candor.model.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Inheritance;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One JSON text message from the server to an agent. Any may be repeated, but for signals and
 * steps, which end with their connection.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = ServerMessage.Welcome.class, name = "welcome"),
  @JsonSubTypes.Type(value = ServerMessage.Refused.class, name = "refused"),
  @JsonSubTypes.Type(value = ServerMessage.Orders.class, name = "orders"),
  @JsonSubTypes.Type(value = ServerMessage.ReadOutput.class, name = "read_output"),
  @JsonSubTypes.Type(value = ServerMessage.Signal.class, name = "signal"),
  @JsonSubTypes.Type(value = ServerMessage.OpenStep.class, name = "open_step"),
  @JsonSubTypes.Type(value = StepTraffic.class, name = "step")
})
public sealed interface ServerMessage
    permits ServerMessage.Welcome,
        ServerMessage.Refused,
        ServerMessage.Orders,
        ServerMessage.ReadOutput,
        ServerMessage.Signal,
        ServerMessage.OpenStep,
        StepTraffic {
  /** The longest that an agent lets tasks run past their lease because nothing listens for it. */
  Duration LONGEST_VACANCY = Duration.ofHours(1);

  /**
   * The node is registered. Orders follow that bring the agent up to date.
   *
   * @param alone whether no other server can lead, and nothing seems to stand between the two. A
   *     connection that is refused at this address then shows that no server runs
   */
  record Welcome(String cluster, long epoch, boolean alone) implements ServerMessage {}

  /** The hello is refused, and trying again will not help. The message says what will. */
  record Refused(String message) implements ServerMessage {}

  /**
   * What to do, all of it committed. The server answers every heartbeat, if only with empty orders.
   * An agent ignores orders of another cluster, and any whose epoch and sequence are not past the
   * last that it obeyed on this connection or whose epoch is older than any it has seen.
   *
   * @param heartbeatMillis how often to report from now on
   * @param nodeTimeoutMillis how long after a report, at the least, the server may replace attempts
   * @param heard the stamp of this connection's last report that has counted as a sign of life, or
   *     0. The welcome says the same of the hello
   * @param stop an attempt that the agent never launched is reported ended, and never launched
   * @param committed results that the agent may forget; it never launches these again
   * @param inheritances by id, those that the launches' submitters name
   * @param timeLimits of attempts that may have been launched with another
   */
  record Orders(
      String cluster,
      long epoch,
      long sequence,
      long heartbeatMillis,
      long nodeTimeoutMillis,
      long heard,
      List<Launch> launch,
      List<StopOrder> stop,
      List<AttemptId> committed,
      Map<String, Inheritance> inheritances,
      List<TimeLimit> timeLimits)
      implements ServerMessage {

    public Orders {
      inheritances = Objects.requireNonNullElse(inheritances, Map.of());
      timeLimits = Objects.requireNonNullElse(timeLimits, List.of());
    }
  }

  /** Asks for at most {@code limit} bytes of what an attempt wrote. */
  record ReadOutput(long request, AttemptId id, OutputStreamName stream, long offset, int limit)
      implements ServerMessage {}

  /** For the processes of these attempts. */
  record Signal(long request, List<AttemptId> ids, TaskSignal signal) implements ServerMessage {}

  /**
   * Begins a step, under a number that is new on this connection.
   *
   * @param launch that of its attempt, from which the step's variables are made again
   */
  record OpenStep(
      int step, String id, StepMessage.Open open, Launch launch, @Nullable Inheritance inheritance)
      implements ServerMessage {}

  /** Counted from the attempt's start. */
  record TimeLimit(AttemptId id, long millis) {}

  /** SIGTERM, then SIGKILL after the attempt's grace; for {@code node_lost}, SIGKILL at once. */
  record StopOrder(AttemptId id, Termination termination, String message) {}
}
