package dev.candor.model.step;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.candor.model.task.TaskSignal;
import dev.candor.model.text.Coded;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One message of a step, between its client and its node. On a WebSocket, {@link Bytes} is binary
 * and all others are JSON.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = StepMessage.Open.class, name = "open"),
  @JsonSubTypes.Type(value = StepMessage.Started.class, name = "started"),
  @JsonSubTypes.Type(value = StepMessage.Credit.class, name = "credit"),
  @JsonSubTypes.Type(value = StepMessage.Eof.class, name = "eof"),
  @JsonSubTypes.Type(value = StepMessage.Signal.class, name = "signal"),
  @JsonSubTypes.Type(value = StepMessage.Resize.class, name = "resize"),
  @JsonSubTypes.Type(value = StepMessage.Alive.class, name = "alive"),
  @JsonSubTypes.Type(value = StepMessage.Ended.class, name = "ended")
})
public sealed interface StepMessage {
  /** How much may be on its way in each direction, as {@link Bytes#cost} counts it. */
  int WINDOW = 256 << 10;

  /** Credit is given back in pieces of at least this. */
  int CREDIT_STEP = WINDOW / 4;

  /** A client and its server each say something this often. */
  Duration HEARTBEAT = Duration.ofSeconds(10);

  /** After so long with no word, the other side is gone for good. */
  Duration PATIENCE = Duration.ofSeconds(60);

  /** What a step does. */
  enum Kind implements Coded {
    /** Runs a command. */
    EXEC,
    /** The same, and its interactive task ends with it. It waits for that task to start. */
    MAIN,
    /** Connects to a port on which the task listens. */
    FORWARD,
    /** Feeds the task's own stdin. It waits for the task to start. */
    STDIN;

    public boolean runsCommand() {
      return this == EXEC || this == MAIN;
    }

    public boolean waitsForStart() {
      return this == MAIN || this == STDIN;
    }
  }

  /**
   * The client's first message.
   *
   * @param terminal null for pipes
   * @param term the value of TERM there
   * @param env more variables for the command, which are not stored
   */
  record Open(
      Kind kind,
      List<String> command,
      @Nullable Resize terminal,
      @Nullable String term,
      int port,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> env)
      implements StepMessage {
    public Open {
      command = Objects.requireNonNullElse(command, List.of());
      env = Objects.requireNonNullElse(env, Map.of());
    }

    public Open withEnv(Map<String, String> variables) {
      return new Open(kind, command, terminal, term, port, variables);
    }

    /** Variables may hold secrets. */
    @Override
    public String toString() {
      return "the opening of a step of kind " + kind;
    }

    public static Open exec(List<String> command) {
      return new Open(Kind.EXEC, command, null, null, 0, Map.of());
    }

    public static Open forward(int port) {
      return new Open(Kind.FORWARD, List.of(), null, null, port, Map.of());
    }

    public static Open stdin() {
      return new Open(Kind.STDIN, List.of(), null, null, 0, Map.of());
    }
  }

  /**
   * The step runs, and the client may send a {@link #WINDOW} of input.
   *
   * @param offset of the task's own stdin, how much earlier steps have fed it
   */
  record Started(int task, int attempt, String node, long offset) implements StepMessage {}

  /** A piece of one stream. */
  @SuppressWarnings("ArrayRecordComponent") // Its reader takes the array over.
  record Bytes(int stream, byte[] bytes) implements StepMessage {
    public static final int STDIN = 0;
    public static final int STDOUT = 1;
    public static final int STDERR = 2;
    public static final int LARGEST = 32 << 10;

    /** A window of single bytes must not take much more memory than one of full pieces. */
    public static final int OVERHEAD = 128;

    public int cost() {
      return bytes.length + OVERHEAD;
    }

    /** The stream's number, and then the bytes, after so much room. */
    public ByteBuffer encode(int room) {
      return ByteBuffer.allocate(room + 1 + bytes.length)
          .position(room)
          .put((byte) stream)
          .put(bytes)
          .flip();
    }

    /** Throws IllegalArgumentException if the rest of the buffer is no such message. */
    public static Bytes decode(ByteBuffer message) {
      if (message.remaining() < 1 || message.remaining() > 1 + LARGEST) {
        throw new IllegalArgumentException(
            "a binary message is a stream's number and up to " + LARGEST + " bytes");
      }
      int stream = message.get();
      byte[] bytes = new byte[message.remaining()];
      message.get(bytes);
      return new Bytes(stream, bytes);
    }
  }

  /** So much more may be sent. */
  record Credit(int bytes) implements StepMessage {}

  /** The sender has no more bytes. Only a forward has one from its node. */
  record Eof() implements StepMessage {}

  /** For the command's process group. */
  record Signal(TaskSignal signal) implements StepMessage {}

  /** The size of the terminal. */
  record Resize(int columns, int rows) implements StepMessage {}

  /** A sign of life. */
  record Alive() implements StepMessage {}

  /**
   * The last message.
   *
   * @param exitCode of the command; 0 for a connection that was closed in good order
   * @param message why it never began or was cut short, if so
   */
  record Ended(@Nullable Integer exitCode, @Nullable Integer signal, @Nullable String message)
      implements StepMessage {
    private static final int SIGNAL_BASE = 128;

    public static Ended because(String message) {
      return new Ended(null, null, message);
    }

    /** As a shell would give it, and 1 for a command that did not end by itself. */
    public int shellCode() {
      return signal != null ? SIGNAL_BASE + signal : Objects.requireNonNullElse(exitCode, 1);
    }
  }
}
