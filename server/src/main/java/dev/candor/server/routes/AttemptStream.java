package dev.candor.server.routes;

import dev.candor.model.node.Node;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import dev.candor.server.agents.Connections;
import dev.candor.server.loop.Commands;
import dev.candor.server.loop.DecisionLoop;
import dev.candor.server.loop.Unavailable;
import dev.candor.server.output.Chunk;
import dev.candor.server.output.Parts;
import dev.candor.store.KeptEnd;
import dev.candor.store.Store;
import dev.candor.store.StoredAttempt;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One stream of one attempt, for one request: its end from the store, and the rest from its node.
 */
public final class AttemptStream {
  /** None of it can be had. */
  public static final class Missing extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final boolean forGood;

    private Missing(String sentence, boolean forGood) {
      super(sentence, null, false, false);
      this.forGood = forGood;
    }

    public boolean isForGood() {
      return forGood;
    }
  }

  private final DecisionLoop loop;
  private final Store store;
  private final Connections connections;
  private final StoredAttempt stored;
  private final String node;
  private final OutputStreamName stream;
  private final @Nullable KeptEnd end;

  public AttemptStream(
      DecisionLoop loop,
      Store store,
      Connections connections,
      StoredAttempt stored,
      OutputStreamName stream) {
    this.loop = loop;
    this.store = store;
    this.connections = connections;
    this.stored = stored;
    this.node = stored.attempt().node();
    this.stream = stream;
    this.end = stored.endedAt() == null ? null : store.output(stored, stream).orElse(null);
  }

  /** Where the last so many bytes begin, but no earlier than {@code from}. */
  public long startOfTail(long from, long tail) {
    OptionalLong length =
        end != null
            ? OptionalLong.of(end.start() + end.length())
            : loop.orchestrator()
                .map(orchestrator -> orchestrator.outputLength(stored, stream))
                .orElse(OptionalLong.empty());
    Parts parts = this::read;
    return length.isPresent()
        ? Math.max(from, length.getAsLong() - tail)
        : parts.searchStartOfTail(from, tail);
  }

  /**
   * At least {@link Chunk#FULL} bytes, if there are so many before the end or a gap.
   *
   * @throws Missing or {@link Unavailable}, with the cause
   */
  public Chunk read(long offset) {
    return read(offset, Chunk.FULL);
  }

  private Chunk read(long offset, int limit) {
    if (end != null && offset >= end.start()) {
      return fromStore(end, offset, null);
    }
    AgentMessage.Output answer = ask(offset, limit).orElse(null);
    if (answer == null) {
      Node known = loop.ask(Commands.read(inspector -> inspector.node(node))).orElse(null);
      if (known == null) {
        return withoutNode(offset, "was removed", sentence -> new Missing(sentence, true));
      }
      if (end != null && known.connected() && connections.awaitReturn(node)) {
        answer = ask(offset, limit).orElse(null);
      }
    }
    if (answer == null) {
      return withoutNode(
          offset,
          "is not connected",
          sentence -> new Unavailable(sentence + "; try again when it is back"));
    }
    String error = answer.error();
    if (error != null) {
      return withoutNode(
          offset,
          "cannot read it",
          sentence -> new Missing(sentence + ": " + Words.printable(error), false));
    }
    return answer.unknown() && stored.endedAt() != null
        ? withoutNode(offset, "no longer keeps it", sentence -> new Missing(sentence, true))
        : Chunk.of(answer);
  }

  private Optional<AgentMessage.Output> ask(long offset, int limit) {
    return loop.orchestrator()
        .flatMap(orchestrator -> orchestrator.readOutput(stored, stream, offset, limit))
        .or(() -> connections.readOutput(stored.attempt(), stream, offset, limit));
  }

  private Chunk withoutNode(
      long offset, String absence, Function<String, RuntimeException> failure) {
    if (end == null) {
      throw failure.apply("the output was only on node %s, which %s".formatted(node, absence));
    }
    String kept;
    if (end.dropped()) {
      kept = "dropped this %s to stay within kept_output.total".formatted(stream.code());
    } else if (end.length() == 0) {
      kept = "keeps none of this " + stream.code();
    } else {
      kept = "keeps only the last " + Quantities.format(Resources.MEMORY, end.length());
    }
    String cause = "the store %s, and node %s %s".formatted(kept, node, absence);
    if (end.length() == 0) {
      throw failure.apply(cause);
    }
    return fromStore(end, offset, cause);
  }

  /** A chunk at a time, since a slow reader holds what it has been given. */
  private Chunk fromStore(KeptEnd end, long offset, @Nullable String cause) {
    if (offset - end.start() >= end.length()) {
      // The node's disk may have had no room for the very end.
      return new Chunk(Math.max(0, end.written() - offset), new byte[0], null);
    }
    byte[] bytes =
        store
            .outputBytes(stored, stream, (int) Math.max(0, offset - end.start()), Chunk.FULL)
            .orElseThrow(
                () -> new Unavailable("the store has just dropped this output; try again"));
    return new Chunk(Math.max(0, end.start() - offset), bytes, cause);
  }
}
