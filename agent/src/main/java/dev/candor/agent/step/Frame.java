package dev.candor.agent.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One message on a {@link StepChannel}. Its payload is bytes of a stream, or words. */
@SuppressWarnings("ArrayRecordComponent") // Its reader takes the array over.
public record Frame(Kind kind, byte[] payload) {
  /** The most bytes of a stream in one. */
  public static final int LARGEST_PIECE = 32 << 10;

  /** With the words that each has. */
  public enum Kind {
    /** From the agent, first: a {@link StepOrder}. */
    OPEN,
    /** From the keeper: how much the task's stdin has been fed. */
    STARTED,
    STDIN,
    STDOUT,
    STDERR,
    EOF,
    /** From the agent: its number. */
    SIGNAL,
    /** From the agent: columns and rows. */
    RESIZE,
    /** From the keeper: the length of a piece of stdin that it has passed on. */
    TAKEN,
    /** Exit code, signal and message, each of which may be empty. From the agent, it hangs up. */
    ENDED
  }

  public static Frame of(Kind kind, @Nullable Object... words) {
    return new Frame(
        kind,
        Arrays.stream(words)
            .map(word -> Objects.toString(word, ""))
            .collect(Collectors.joining("\0"))
            .getBytes(UTF_8));
  }

  public static Frame endedBecause(String message) {
    return of(Kind.ENDED, null, null, message);
  }

  List<String> words() {
    return List.of(new String(payload, UTF_8).split("\0", -1));
  }

  public String word(int index) {
    return words().get(index);
  }

  public int number(int index) {
    return Integer.parseInt(word(index));
  }
}
