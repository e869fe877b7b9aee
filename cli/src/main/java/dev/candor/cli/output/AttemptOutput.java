package dev.candor.cli.output;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.client.LogStream;
import dev.candor.client.RefusedException;
import dev.candor.client.UnreachableException;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.OutputStreamName;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies an attempt's output, each byte once, however often the connection breaks. */
public final class AttemptOutput {
  private static final int CHUNK = 64 << 10;

  /** A task that never stops writing must not keep the caller from all else. */
  private static final int MOST_AT_ONCE = 16 << 20;

  /** Time for a node to find a restarted server again. */
  private static final Duration NODE_AWAY = Duration.ofSeconds(45);

  private final Context context;
  private final CandorClient client;
  private final String job;
  private final Map<OutputStreamName, Sink> sinks;
  private final Map<OutputStreamName, Long> copied = new EnumMap<>(OutputStreamName.class);
  private final Map<OutputStreamName, byte[]> ahead = new EnumMap<>(OutputStreamName.class);
  private final Set<OutputStreamName> wholeAhead = EnumSet.noneOf(OutputStreamName.class);
  private @Nullable Instant missingSince;

  public AttemptOutput(
      Context context, CandorClient client, String job, Map<OutputStreamName, Sink> sinks) {
    this.context = context;
    this.client = client;
    this.job = job;
    this.sinks = new EnumMap<>(sinks);
  }

  /** How far it has come, in bytes. */
  public long size() {
    return copied.values().stream().mapToLong(Long::longValue).sum();
  }

  /**
   * Copies what is new, and says whether that was all there will ever be. Output of an ended
   * attempt that cannot be had is given up with a warning, but a lack of rights throws.
   */
  public boolean copy(AttemptView attempt) {
    boolean ended = attempt.termination() != null;
    try {
      boolean atEnd = true;
      for (Map.Entry<OutputStreamName, Sink> stream : sinks.entrySet()) {
        atEnd &= copy(attempt, stream.getKey(), stream.getValue());
      }
      missingSince = null;
      if (!ended || !atEnd) {
        return false;
      }
    } catch (ClientException fault) {
      if (isForbidden(fault)) {
        throw fault;
      }
      if (!ended || mayYetCome(attempt, fault)) {
        return false;
      }
      context.warn(
          "output of job %s, task %s, attempt %s is missing: %s"
              .formatted(job, attempt.task(), attempt.attempt(), fault.getMessage()));
    }
    sinks.values().forEach(Sink::end);
    return true;
  }

  /**
   * Fetches the first bytes without passing them on, so that this can be done for several attempts
   * at once. For most tasks they are all the output.
   */
  public void fetchAhead(AttemptView attempt) {
    try {
      for (OutputStreamName stream : sinks.keySet()) {
        fetchAhead(attempt, stream);
      }
    } catch (ClientException | IOException _) {
      // The next copy asks again, and knows what to do if it fails too.
    }
  }

  private void fetchAhead(AttemptView attempt, OutputStreamName stream) throws IOException {
    byte[] first;
    try (LogStream input = open(attempt, stream, 0)) {
      if (input.dropped() > 0) {
        return; // A gap is told in its turn, by the next copy.
      }
      first = input.readNBytes(CHUNK);
    }
    ahead.put(stream, first);
    if (attempt.termination() != null
        && (first.length == 0 || endsAt(attempt, stream, first.length))) {
      wholeAhead.add(stream);
    }
  }

  private boolean endsAt(AttemptView attempt, OutputStreamName stream, long offset)
      throws IOException {
    try (LogStream rest = open(attempt, stream, offset)) {
      return rest.dropped() == 0 && rest.read() < 0;
    }
  }

  private LogStream open(AttemptView attempt, OutputStreamName stream, long offset) {
    return client.logs(job, attempt.task(), attempt.attempt(), stream, offset);
  }

  private static boolean isForbidden(ClientException fault) {
    return fault instanceof RefusedException refusal
        && refusal.problem().status() == HttpURLConnection.HTTP_FORBIDDEN;
  }

  private boolean mayYetCome(AttemptView attempt, ClientException fault) {
    Instant now = context.clock().instant();
    if (missingSince == null || fault instanceof UnreachableException) {
      missingSince = now;
    }
    return fault.isTemporary()
        && attempt.termination() != Termination.NODE_LOST
        && now.isBefore(missingSince.plus(NODE_AWAY));
  }

  /** Says whether these bytes were the last for now. */
  private boolean pass(byte[] bytes, OutputStreamName stream, Sink sink) {
    sink.accept(bytes);
    copied.merge(stream, (long) bytes.length, Long::sum);
    return bytes.length < CHUNK;
  }

  /** An answer ends before a gap, so only an empty one shows that an ended stream has no more. */
  private boolean copy(AttemptView attempt, OutputStreamName stream, Sink sink) {
    boolean ended = attempt.termination() != null;
    byte[] first = ahead.remove(stream);
    if (first != null) {
      pass(first, stream, sink);
    }
    if (wholeAhead.contains(stream) || (first != null && !ended)) {
      return true;
    }
    long limit = size() + MOST_AT_ONCE;
    long before;
    do {
      before = size();
      copyOneAnswer(attempt, stream, sink, limit);
    } while (ended && size() > before && size() < limit);
    return size() == before;
  }

  private void copyOneAnswer(AttemptView attempt, OutputStreamName stream, Sink sink, long limit) {
    try (LogStream input = open(attempt, stream, copied.getOrDefault(stream, 0L))) {
      long gap = input.dropped();
      if (gap > 0) {
        sink.end();
        Gaps.tell(context, job, attempt.task(), stream, input);
        copied.merge(stream, gap, Long::sum);
      }
      boolean last;
      do {
        last = pass(input.readNBytes(CHUNK), stream, sink);
      } while (!last && size() - gap < limit);
    } catch (IOException fault) {
      throw Failure.cannot("read", "the output of job " + job, fault);
    }
  }
}
