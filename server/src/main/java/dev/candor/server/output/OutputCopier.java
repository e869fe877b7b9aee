package dev.candor.server.output;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.text.Words;
import dev.candor.server.loop.Orchestrator;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.OutputCopy;
import dev.candor.store.StreamEnd;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches the end of what ended attempts wrote, for the {@link OutputWriter}. It remembers nothing
 * across connections, since an agent repeats each result until it is confirmed.
 */
public final class OutputCopier {
  private static final Logger LOG = LoggerFactory.getLogger(OutputCopier.class);

  /** What may be on its way at once. It holds the largest copy twice. */
  private static final int BYTES_IN_MEMORY = 64 << 20;

  /** Few enough that a node which hangs leaves room for the others. */
  private static final int LANES_PER_NODE = 4;

  /** An agent's connection. */
  public interface Source {
    /** Empty if no answer comes. */
    Optional<AgentMessage.Output> readOutput(
        AttemptId id, OutputStreamName stream, long offset, int limit);

    boolean isClosing();
  }

  private static final class Lanes {
    final Semaphore free = new Semaphore(LANES_PER_NODE, true);
    final CompletableFuture<Boolean> done = new CompletableFuture<>();
    int reports;
  }

  /** The node does not have it, or cannot read it, so asking again would not help. */
  private static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unreadable(String cause) {
      super(cause, null, false, false);
    }
  }

  private final OutputWriter outputWriter;
  private final Semaphore memory = new Semaphore(BYTES_IN_MEMORY, true);
  private final Map<String, Lanes> busy = new ConcurrentHashMap<>();

  public OutputCopier(OutputWriter outputWriter) {
    this.outputWriter = outputWriter;
  }

  /** Completes once all that can be had of these is stored, and fails if the connection ends. */
  public CompletableFuture<?> copy(Source source, String node, List<AttemptId> attempts) {
    Lanes lanes =
        requireNonNull(
            busy.compute(
                node,
                (_, known) -> {
                  Lanes next = known == null ? new Lanes() : known;
                  next.reports++;
                  return next;
                }));
    return CompletableFuture.allOf(
            attempts.stream()
                .map(
                    id ->
                        CompletableFuture.completedFuture(id)
                            .thenComposeAsync(
                                each -> copy(source, node, each, lanes),
                                Thread::startVirtualThread))
                .toArray(CompletableFuture<?>[]::new))
        .whenComplete(
            (_, _) -> {
              if (busy.computeIfPresent(node, (_, known) -> --known.reports == 0 ? null : known)
                  == null) {
                lanes.done.complete(true);
              }
            });
  }

  /** For a pod, whose one log counts as stdout. */
  public CompletableFuture<?> keep(AttemptId id, String node, Orchestrator.Log log) {
    return CompletableFuture.runAsync(
        () -> {
          int most = outputWriter.perStream();
          memory.acquireUninterruptibly(most);
          try {
            log.end(most)
                .ifPresent(
                    end ->
                        outputWriter
                            .put(
                                new OutputCopy(
                                    id,
                                    node,
                                    Map.of(
                                        OutputStreamName.STDOUT,
                                        end,
                                        OutputStreamName.STDERR,
                                        new StreamEnd(0, 0, new byte[0]))))
                            .join());
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          } finally {
            memory.release(most);
          }
        },
        Thread::startVirtualThread);
  }

  public boolean isBusyWith(String node) {
    return busy.containsKey(node);
  }

  /** Whether it was done in time. */
  public boolean awaitDoneWith(String node, Duration limit) {
    Lanes lanes = busy.get(node);
    return lanes == null
        || lanes
            .done
            .copy()
            .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
            .join();
  }

  private CompletableFuture<Boolean> copy(Source source, String node, AttemptId id, Lanes lanes) {
    lanes.free.acquireUninterruptibly();
    int most = outputWriter.perStream();
    int reserved = OutputStreamName.values().length * Math.max(most, Chunk.FULL);
    memory.acquireUninterruptibly(reserved);
    try {
      Map<OutputStreamName, StreamEnd> streams = new EnumMap<>(OutputStreamName.class);
      for (OutputStreamName stream : OutputStreamName.values()) {
        Parts parts = (offset, limit) -> read(source, id, stream, offset, limit);
        streams.put(stream, parts.end(most));
      }
      OutputCopy copy = new OutputCopy(id, node, streams);
      reserved -= copy.bytes();
      return outputWriter.put(copy).whenComplete((_, _) -> memory.release(copy.bytes()));
    } catch (Unreadable | IllegalArgumentException fault) {
      LOG.warn(
          "node {} cannot give the output of attempt {} ({}), so the store does not keep it",
          node,
          id,
          Words.printable(String.valueOf(fault.getMessage())));
      return CompletableFuture.completedFuture(false);
    } finally {
      memory.release(reserved);
      lanes.free.release();
    }
  }

  private static Chunk read(
      Source source, AttemptId id, OutputStreamName stream, long offset, int limit) {
    while (!source.isClosing()) {
      AgentMessage.Output answer = source.readOutput(id, stream, offset, limit).orElse(null);
      if (answer != null) {
        if (answer.error() != null || answer.unknown()) {
          throw new Unreadable(Objects.requireNonNullElse(answer.error(), "it has no trace of it"));
        }
        return Chunk.of(answer);
      }
    }
    throw new Unavailable("the agent's connection has ended");
  }
}
