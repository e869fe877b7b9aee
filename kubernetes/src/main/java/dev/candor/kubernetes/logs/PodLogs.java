package dev.candor.kubernetes.logs;

import static java.util.Objects.requireNonNull;

import dev.candor.kubernetes.api.Answer;
import dev.candor.kubernetes.api.Api;
import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.text.FileErrors;
import dev.candor.server.loop.Unavailable;
import dev.candor.store.StoredAttempt;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.OptionalLong;

/** What a pod wrote: from the server's copy, or else from its kubelet by way of the API server. */
public record PodLogs(Api api, View view, LogCopies copies) {
  /** With a 200, a kubelet sends this in place of the log of a container that it has removed. */
  private static final byte[] REMOVED =
      "unable to retrieve container logs for ".getBytes(StandardCharsets.UTF_8);

  /** The API has no offset, so each read costs all that comes before it, and there must be few. */
  private static final int SMALLEST_PART = 4 << 20;

  private static final AgentMessage.Output NOTHING = new AgentMessage.Output(0, "", null);
  private static final AgentMessage.Output GONE = new AgentMessage.Output(0, "", 0, true, null);

  static String path(Pod pod) {
    return pod.path() + "/log?container=" + pod.spec().containers().getFirst().name();
  }

  /** Empty if the attempt is an agent's. Kubernetes keeps one log, which is given as stdout. */
  public Optional<AgentMessage.Output> read(
      StoredAttempt stored, OutputStreamName stream, long offset, int limit) {
    Optional<Pod> pod = view.podOf(stored.pod(), stored.attempt().node());
    Optional<LogFile> copy = copyOf(stored);
    if (pod.isEmpty() && copy.isEmpty()) {
      boolean wasPod =
          stored.pod() != null
              || (stored.workdir() == null && view.nodes.find(stored.attempt().node()).isPresent());
      return wasPod ? Optional.of(GONE) : Optional.empty();
    }
    if (stream != OutputStreamName.STDOUT) {
      return Optional.of(NOTHING);
    }
    return copy.flatMap(file -> fromCopy(file, stored, offset, limit))
        .or(() -> pod.map(found -> fetch(found, offset, Math.max(limit, SMALLEST_PART))))
        .or(() -> Optional.of(GONE));
  }

  private Optional<LogFile> copyOf(StoredAttempt stored) {
    return Optional.ofNullable(stored.pod()).flatMap(id -> copies.find(id.uid()));
  }

  /** Empty if the copy has nothing, or has just been given up for the store's. */
  private Optional<AgentMessage.Output> fromCopy(
      LogFile copy, StoredAttempt stored, long offset, int limit) {
    if (copy.length() - offset < limit
        && !copies.catchUp(requireNonNull(stored.pod()).uid())
        && copy.length() <= offset) {
      throw new Unavailable(
          "the rest of the output is on node %s, whose kubelet does not answer; try again"
              .formatted(stored.attempt().node()));
    }
    try {
      LogFile.Stretch stretch = copy.read(offset, limit);
      return copy.length() == 0
          ? Optional.empty()
          : Optional.of(
              new AgentMessage.Output(
                  0,
                  Base64.getEncoder().encodeToString(stretch.bytes()),
                  stretch.start() - offset,
                  false,
                  null));
    } catch (IOException failure) {
      return Optional.of(new AgentMessage.Output(0, "", FileErrors.describe(failure)));
    }
  }

  /** Empty if there is no log to measure; a read then tells why. */
  public OptionalLong length(StoredAttempt stored, OutputStreamName stream) {
    Optional<Pod> pod = view.podOf(stored.pod(), stored.attempt().node());
    if (pod.isEmpty() || stream != OutputStreamName.STDOUT || copyOf(stored).isPresent()) {
      return OptionalLong.empty();
    }
    try (InputStream log = open(pod.get(), "")) {
      return isRemoved(log)
          ? OptionalLong.empty()
          : OptionalLong.of(log.transferTo(OutputStream.nullOutputStream()));
    } catch (Api.Failed _) {
      return OptionalLong.empty();
    } catch (IOException failure) {
      throw unavailable(failure);
    }
  }

  private InputStream open(Pod pod, String options) throws IOException {
    return new BufferedInputStream(api.get(path(pod) + options));
  }

  private static boolean isRemoved(InputStream log) throws IOException {
    log.mark(REMOVED.length);
    boolean removed = Arrays.equals(log.readNBytes(REMOVED.length), REMOVED);
    log.reset();
    return removed;
  }

  private AgentMessage.Output fetch(Pod pod, long offset, int limit) {
    long end = Math.min(offset, Long.MAX_VALUE - limit) + limit;
    try (InputStream log = open(pod, "&limitBytes=" + end)) {
      if (isRemoved(log)) {
        return GONE;
      }
      log.skipNBytes(offset);
      return new AgentMessage.Output(
          0, Base64.getEncoder().encodeToString(log.readNBytes(limit)), null);
    } catch (EOFException _) {
      return NOTHING;
    } catch (Api.Failed failed) {
      // So a kubelet answers for a container that is yet to start, or that it has lost.
      if (failed.status() == Answer.BAD_REQUEST) {
        return pod.hasRun() ? GONE : NOTHING;
      }
      return new AgentMessage.Output(0, "", failed.getMessage());
    } catch (IOException failure) {
      throw unavailable(failure);
    }
  }

  private static Unavailable unavailable(IOException failure) {
    return new Unavailable(
        "the output is in Kubernetes, which does not answer (%s); try again"
            .formatted(Api.describe(failure)));
  }
}
