package dev.candor.model.protocol;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Usage;
import dev.candor.model.node.NodeSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One JSON text message from an agent, on the WebSocket that it opens at {@link #PATH} with its
 * bearer token. Any message may be repeated. Times are ages, so that the two clocks need not agree.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = AgentMessage.Hello.class, name = "hello"),
  @JsonSubTypes.Type(value = AgentMessage.Report.class, name = "report"),
  @JsonSubTypes.Type(value = AgentMessage.Output.class, name = "output"),
  @JsonSubTypes.Type(value = AgentMessage.Signalled.class, name = "signalled"),
  @JsonSubTypes.Type(value = StepTraffic.class, name = "step")
})
public sealed interface AgentMessage
    permits AgentMessage.Hello,
        AgentMessage.Report,
        AgentMessage.Output,
        AgentMessage.Signalled,
        StepTraffic {
  String PATH = "/v1/agent";

  /**
   * Raised when a launch comes to hold something that an older agent would skip in silence. Such an
   * agent keeps its tasks, and is given no more.
   */
  int VERSION = 2;

  /**
   * With this header set to {@code true}, a standby answers 503 and relays nothing. An agent that
   * knows several servers sends it, since it leaves a slow server for any other that accepts it. It
   * stops when all have turned it away for some seconds.
   */
  String LEADER_ONLY = "Candor-Leader-Only";

  /**
   * The reason with which an agent closes the socket once it has stopped its tasks and reported
   * them. Its node is then down at once. Any other end of a connection means nothing.
   */
  String GOODBYE = "the agent was shut down";

  /**
   * The first message of each connection.
   *
   * @param cluster the id of the cluster that this agent's data folder first joined
   * @param identity a secret kept in that folder, which binds the node's name to it
   * @param node an empty address leaves it to the server, which takes the connection's
   * @param attempts all that the agent runs or keeps a result of
   * @param version its {@link #VERSION}
   */
  record Hello(
      @Nullable String cluster,
      String identity,
      NodeSpec node,
      List<AttemptId> attempts,
      int version)
      implements AgentMessage {

    /** From an agent of this build. */
    public Hello(
        @Nullable String cluster, String identity, NodeSpec node, List<AttemptId> attempts) {
      this(cluster, identity, node, attempts, VERSION);
    }
  }

  /**
   * News since the last report, and after each welcome all that still holds. An empty one is a
   * heartbeat.
   *
   * @param fault why the node is out of service; every report gives the present state
   * @param stamp when it was sent, on a clock of the agent's; orders give it back as {@code heard}
   */
  record Report(List<Running> running, List<Ended> ended, @Nullable String fault, long stamp)
      implements AgentMessage {
    /** From an agent that does not ask what has been heard. */
    public Report(List<Running> running, List<Ended> ended, @Nullable String fault) {
      this(running, ended, fault, 0);
    }
  }

  /**
   * The answer to {@link ServerMessage.ReadOutput}.
   *
   * @param base64 the bytes from offset + dropped on; empty at the present end
   * @param dropped how many bytes from the offset on the node does not have any more
   * @param unknown the node has no trace of the attempt: it is yet to launch, or long gone
   * @param error why they cannot be read
   */
  record Output(long request, String base64, long dropped, boolean unknown, @Nullable String error)
      implements AgentMessage {
    /** With nothing missing. */
    public Output(long request, String base64, @Nullable String error) {
      this(request, base64, 0, false, error);
    }
  }

  /**
   * An attempt that has started, or whose checkpoint or use has changed since it was last reported.
   *
   * @param workdir the folder that it runs in
   * @param steerable false if it began before an upgrade, and takes no step, signal or new limit
   */
  record Running(
      AttemptId id,
      String workdir,
      @Nullable Long checkpointAgeMillis,
      Usage usage,
      boolean steerable) {
    /** Of one that this build began. */
    public Running(AttemptId id, String workdir, @Nullable Long checkpointAgeMillis, Usage usage) {
      this(id, workdir, checkpointAgeMillis, usage, true);
    }
  }

  /** The answer to {@link ServerMessage.Signal}. */
  record Signalled(long request) implements AgentMessage {}

  /**
   * A result, which the agent keeps on disk until the server says that it is committed.
   *
   * @param silent it left no output. Otherwise the server copies that before it says so
   */
  record Ended(
      AttemptId id,
      Outcome outcome,
      @Nullable String workdir,
      long ageMillis,
      @Nullable Long checkpointAgeMillis,
      boolean silent) {
    /** Of an attempt that wrote nothing. */
    public Ended(
        AttemptId id,
        Outcome outcome,
        @Nullable String workdir,
        long ageMillis,
        @Nullable Long checkpointAgeMillis) {
      this(id, outcome, workdir, ageMillis, checkpointAgeMillis, true);
    }
  }
}
